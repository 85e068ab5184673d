! Each rank fails in the way that its argument names: rank N takes argument N.
program crash
    use mpi
    implicit none
    integer :: me, ierr, a(3)
    real(8), allocatable :: b(:)
    character(len=16) :: how

    call MPI_Init(ierr)
    call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
    call get_command_argument(me + 1, how)
    if (how == 'bounds') a(len_trim(how)) = 1 ! mark: bounds
    if (how == 'allocate') allocate (b(2_8**50 + me)) ! mark: allocate
    if (how == 'io') open (10, file='/nonexistent/mesh', status='old') ! mark: io
    if (how == 'error-stop') error stop 'diverged' ! mark: error-stop
    if (how == 'stop') stop 5 ! mark: stop
    if (how == 'mpi-abort') call MPI_Abort(MPI_COMM_WORLD, 42, ierr) ! mark: mpi-abort
    call MPI_Finalize(ierr)
end program
