! Every rank runs commands at the same time, as programs do to make their folders.
program shell_habit
  use mpi
  implicit none
  integer :: ierr, turn, status
  call MPI_Init(ierr)
  do turn = 1, 8
    call execute_command_line('mkdir -p made; exit 2', exitstat=status)
  end do
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  print '(i0)', status
  call MPI_Finalize(ierr)
end program
