! Mistakes on the heap and in arithmetic, in Fortran. The cases work as those of cases.h do.
program arrays
    use mpi
    implicit none
    character(len=32) :: chosen
    integer :: ierr, wrong, ran
    real(8) :: sink
    real(8), allocatable :: lasting(:, :)

    call MPI_Init(ierr)
    call get_command_argument(1, chosen)
    wrong = merge(1, 0, chosen /= '')
    ran = 0
    allocate (lasting(10, 10))
    if (runs('writesPast')) call writes_past()
    if (runs('passesShort')) call passes_short()
    if (runs('usesFreed') .or. runs('freesTwice')) call keeps_pointer()
    if (runs('losesPointer')) call loses_pointer()
    if (runs('usesUnset')) call uses_unset()
    if (runs('rootOfNegative')) call root_of_negative()
    if (runs('makesTemporaries')) call makes_temporaries()
    call MPI_Finalize(ierr)
    print '(a, i0)', 'ran ', ran

contains

    logical function runs(name)
        character(*), intent(in) :: name
        runs = wrong == 0 .or. chosen == name
        if (runs) ran = ran + 1
    end function

    subroutine writes_past()
        real(8), allocatable :: u(:)
        integer :: i
        allocate (u(1000)) ! names writesPast
        do i = 1, 1000 + wrong
            u(i) = i ! finds writesPast: heap-overflow
        end do
    end subroutine

    subroutine passes_short()
        real(8), allocatable :: u(:, :)
        allocate (u(8, 4), source=0d0) ! names passesShort
        call add_up(u, 4 + wrong)
    end subroutine

    subroutine add_up(u, columns)
        integer, intent(in) :: columns
        real(8), intent(in) :: u(8, columns)
        sink = sum(u) ! finds passesShort: heap-overflow
    end subroutine

    subroutine keeps_pointer()
        real(8), pointer :: u(:), alias(:)
        allocate (u(10), source=1d0)
        alias => u
        deallocate (u) ! names usesFreed, names freesTwice
        if (chosen == 'usesFreed') sink = alias(2) ! finds usesFreed: use-after-free
        if (chosen == 'freesTwice') deallocate (alias) ! finds freesTwice: bad-free
    end subroutine

    subroutine loses_pointer()
        real(8), pointer :: u(:)
        allocate (u(10)) ! finds losesPointer: leak warning
        if (wrong == 0) deallocate (u)
    end subroutine

    subroutine uses_unset()
        real(8), allocatable :: u(:), copy(:)
        allocate (u(10))
        u(1 + wrong:9) = 1
        copy = u
        sink = sum(copy(1:9)) ! finds usesUnset: uninitialised
    end subroutine

    subroutine root_of_negative()
        sink = 1 - 2*wrong
        sink = sqrt(sink) ! finds rootOfNegative: nan
    end subroutine

    subroutine makes_temporaries()
        character(:), allocatable :: text
        integer :: i
        lasting = 1
        do i = 1, 20000
            text = trim(chosen)//repeat('x', mod(i, 50))
            lasting = matmul(transpose(lasting), cshift(lasting, 1))/10
        end do
        if (any(lasting /= 1) .or. len(text) /= 0) print *, 'unexpected in line'
    end subroutine
end program
