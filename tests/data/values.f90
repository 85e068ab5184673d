! Every kind of Fortran value. Built with -O0 and with -O2.
module base
    implicit none
    integer :: deep = 41
    real(8), allocatable :: Field(:, :)
    integer :: twice = 1
end module

module middle
    use base
    implicit none
    integer :: near = 7
end module

module left
    integer :: shared = 1
contains
    subroutine namesake(v)
        real(8) :: v(:, :)
        v(1, 1) = v(1, 1) + 1 ! mark: left-namesake
    end subroutine
end module

module right
    integer :: shared = 2, twice = 2
contains
    subroutine namesake(v)
        integer :: v(:)
        v(1) = v(1) + 1 ! mark: right-namesake
    end subroutine
end module

module kinds
    implicit none
    type cell
        integer :: id = 0
        real, allocatable :: w(:)
        character(len=:), allocatable :: tag
    end type
    type figure
        integer :: sides = 0
    end type
    type, extends(figure) :: square
        real :: edge = 0
    end type
    type node
        integer :: key = 0
        type(node), pointer :: next => null()
    end type
end module

subroutine explicit(u, n, m)
    implicit none
    integer :: n, m
    real(8) :: u(0:n, m)
    u(0, 1) = u(0, 1) + 1 ! mark: explicit
end subroutine

program values
    use, intrinsic :: iso_c_binding, only: c_loc, c_null_ptr, c_ptr
    use mpi
    use middle
    use kinds
    use left, only: first => namesake
    use right, only: second => namesake
    implicit none
    integer :: rank, ierr, i, j, grid(-1:1, 2:3), cube(2, 3, 4)
    integer, target :: line(10)
    integer, pointer :: odd(:) => null(), nowhere(:) => null(), nothing => null()
    real(8), allocatable :: never(:), big(:)
    real(8) :: residual, plane(0:2, 2)
    character(len=8) :: word
    character(len=:), allocatable :: text, blank
    complex(8) :: z, waves(2)
    logical :: yes
    type(cell) :: cells(3), one
    type(cell), allocatable :: pool(:)
    class(figure), allocatable :: form, formless
    class(figure), allocatable :: forms(:)
    class(*), allocatable :: any_real, any_text, any_shape, any_wave, any_flag, any_none, any_row(:)
    type(node), target :: head, tail
    type(c_ptr) :: handle, no_handle
    real :: pressure
    integer :: steps
    common /state/ pressure, steps

    call MPI_Init(ierr)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
    grid = reshape([1, 2, 3, 4, 5, 6], [3, 2])
    cube = reshape([(i, i=1, 24)], [2, 3, 4])
    line = [(10 * i, i=1, 10)]
    odd => line(1:9:2)
    allocate (Field(0:3, -1:1), big(10000000), pool(2))
    Field = reshape([((i + 10 * j + 100 * rank, i=0, 3), j=-1, 1)], [4, 3])
    big = 1
    big(9999999) = 5 + rank
    residual = 0
    if (rank == 1) Field(2, 0) = residual / residual
    if (rank == 1) Field(3, 1) = 1 / residual
    residual = merge(residual / residual, 0.5d0, rank == 1)
    plane = 3
    word = 'it''s'
    text = 'deferred'
    z = (1.5, -2)
    waves = [(1, 2), (3, 4)]
    yes = .true.
    cells%id = [1, 2, 3]
    cells(1)%w = [1.5, 2.5]
    cells(3)%w = [7.0]
    cells(3)%tag = 'third'
    one = cells(3)
    pool = cells(1:2)
    allocate (form, source=square(4, 2.5))
    allocate (forms, source=[square(4, 1.5), square(5, 2.5)])
    allocate (any_real, source=2.5d0)
    allocate (any_text, source='hello')
    allocate (any_shape, source=square(4, 2.5))
    allocate (any_wave, source=(1.0, 2.0))
    allocate (any_flag, source=.true.)
    allocate (any_row, source=[1.5, 2.5, 3.5])
    head%next => tail
    tail%key = 9
    handle = c_loc(line)
    no_handle = c_null_ptr
    pressure = 2.5
    steps = 12
    call keep(rank) ! mark: filled
    call assumed(grid(0, :), line(10:1:-3), word, grid(1:-1:-1, 3:2:-1))
    call explicit(plane, 2, 2)
    call first(plane)
    call second(line(1:3))
    do i = 1, 5
        steps = steps + 1 ! mark: loop
    end do
    print '(a)', 'the same everywhere' ! mark: after-loop
    if (rank < 0) print *, grid, cube, odd, big(1), residual, plane, text, z, waves, yes, one%id, &
        pool(1)%id, form%sides, forms(2)%sides, head%next%key, allocated(never), allocated(blank), allocated(formless), &
        associated(nowhere), associated(nothing), allocated(any_none)
    call MPI_Finalize(ierr)
contains
    subroutine keep(n)
        integer :: n
        call MPI_Barrier(MPI_COMM_WORLD, n)
        call MPI_Comm_rank(MPI_COMM_WORLD, n, ierr)
    end subroutine

    subroutine assumed(row, back, name, flipped)
        integer :: row(:), back(0:), flipped(:, :)
        character(len=*) :: name
        call MPI_Barrier(MPI_COMM_WORLD, ierr) ! mark: assumed
        if (rank < 0) print *, row, back, name, flipped
    end subroutine
end program
