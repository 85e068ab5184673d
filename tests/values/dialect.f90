! What GDB's users type in a Fortran frame, beyond the standard.
module shapes
    implicit none
    type pair
        integer :: id
        real :: weight
    end type
    type point
        real(8) :: x, y
    end type
    type brick
        real(8) :: sides(3)
        integer :: id
    end type
    type mixed
        real(8) :: x
        integer :: n(2)
    end type
    type labelled
        integer :: id
        character(4) :: label
    end type
    type bag
        integer, allocatable :: items(:)
    end type
    integer :: level = 3
contains
    complex(8) function doubled(z)
        complex(8), intent(in) :: z
        doubled = 2*z
    end function

    complex function turned(x)
        real, intent(in) :: x
        turned = cmplx(-x, x)
    end function

    type(pair) function paired(id)
        integer, intent(in) :: id
        paired = pair(id, 0.5)
    end function

    type(point) function along(x)
        real(8), intent(in) :: x
        along = point(x, -x)
    end function

    type(mixed) function blend(n)
        integer, intent(in) :: n
        blend = mixed(0.25d0, [n, -n])
    end function

    type(brick) function cube(id)
        integer, intent(in) :: id
        cube = brick(1.5d0, id)
    end function

    real(16) function third()
        third = 1/3.0_16
    end function

    real(selected_real_kind(18)) function tenth()
        tenth = real(1, kind(tenth))/10
    end function

    function lowest() result(found)
        integer, pointer :: found
        integer, target, save :: kept = 41
        found => kept
    end function

    type(labelled) function tagged()
        tagged = labelled(1, 'abcd')
    end function

    type(bag) function filled(n)
        integer, intent(in) :: n
        filled = bag([n, 2*n])
    end function
end module

subroutine inner(n)
    use shapes
    implicit none
    integer :: n, i, line(5)
    integer, target :: aim
    integer, pointer :: p
    integer(8) :: wide
    real(8) :: x
    logical :: flag
    character(5) :: word
    complex :: z
    type(pair) :: one
    interface
        subroutine look() bind(c)
        end subroutine
    end interface
    i = 7
    aim = 9
    p => aim
    line = [10, 20, 30, 40, 50]
    wide = 2_8**40
    x = 2.75d0
    flag = .true.
    word = 'hello'
    z = (3, 4)
    one = paired(n)
    n = n + level ! mark: inner
    call look() ! mark: after
end subroutine

program dialect
    use mpi
    implicit none
    integer :: ierr, outer
    call MPI_Init(ierr)
    outer = 5
    call inner(outer)
    call MPI_Finalize(ierr)
end program
