! Objects that gfortran describes badly or not at all, and names that need the language's rules.
module solver
    use middle, only: step, now, halo, depth, mine
    use kinds
    implicit none
    type box
        integer, allocatable :: items(:)
        character(:), allocatable :: tags(:)
        real :: place(3) = 0
    end type
    type(box), allocatable :: boxes(:)
    real(wp), allocatable :: u(:, :)
contains
    subroutine kernel(lo, hi, a, b, names, flat, maybe, never, any_rank)
        use secretive
        integer, intent(in) :: lo, hi
        real(wp) :: a(lo - halo:hi + halo), b(lo:), flat(2, *), never(lo:hi), any_rank(..)
        character(*) :: names(0:)
        integer, optional :: maybe(:)
        integer :: total
        total = len(names(0)) + size(b) + int(a(lo) + flat(1, 1)) + rank(any_rank)
        if (present(maybe)) total = maybe(1)
        step = step + total - total ! mark: kernel
        block
            real :: total
            total = 0.5
            now = now + total ! mark: block
        end block
        now = now + total - total ! mark: after-block
    end subroutine

    function ramp(n) result(values)
        integer, intent(in) :: n
        integer :: values(n), i
        i = 77
        do concurrent(i=1:n)
            values(i) = 0
            values(i) = i ! mark: concurrent
        end do
        return ! mark: ramp
    end function

    recursive integer function factorial(n) result(total)
        integer, intent(in) :: n
        total = 1
        if (n > 1) total = n*factorial(n - 1)
    end function

    real(wp) function scaled(x, by, label)
        real(wp), intent(in) :: x(2)
        integer, value :: by
        character(*), intent(in) :: label
        scaled = sum(x)*by + len(label)
        return ! mark: scaled
    end function

    subroutine included(n)
        integer :: n, total
        include 'body.inc'
        step = step + total - total
    end subroutine

    subroutine team(n, field)
        use omp_lib
        integer, intent(in) :: n
        real(wp) :: field(n, 2), own, aside
        integer :: i
        aside = 9
        !$omp parallel do private(own) num_threads(2) schedule(static)
        do i = 1, n
            mine = omp_get_thread_num() + 10
            own = 10*i
            field(i, 2) = own ! mark: team
        end do
    end subroutine
end module

program objects
    use mpi
    use solver
    implicit none
    integer :: me, ierr, i, counts(3)
    real(wp) :: line(9), table(4, 2)
    real(16) :: third

    call MPI_Init(ierr)
    call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
    allocate (boxes(2), u(0:3, 3))
    allocate (boxes(1)%items(2000000), source=7)
    boxes(2)%items = [1, 2]
    boxes(2)%tags = ['ab ', 'cde']
    boxes(2)%place = [1.5, 2.5, 3.5]
    u = reshape([(i + 100*me, i=1, 12)], [4, 3])
    u(0, :) = [(4*i + 100*(me - 1), i=1, 3)] ! the lower neighbour's last row
    if (me == 2) u(0, 2) = 0
    line = [(i, i=1, 9)]
    table = 0
    third = 1/3.0_16
    counts = ramp(3) ! mark: filled
    do i = 1, 3
        step = i
        call kernel(1, 3, line, line(9:1:-4), ['ab ', 'cde'], line, never=line, any_rank=u)
    end do
    line(1) = scaled(line, factorial(3), title) + two_pi + primes(1)
    call included(3)
    call team(4, table)
    call MPI_Finalize(ierr)
end program
