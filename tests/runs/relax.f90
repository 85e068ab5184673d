! With an argument, one statement of the third step is wrong on rank 1.
program relax
  use mpi_f08
  implicit none
  integer :: rank, step
  real(8) :: u(0:9, 4), flux(0:9, 4), total
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  u = 1
  do step = 1, 4
    flux = u / 2 ! mark: before
    if (rank == 1 .and. step == 3 .and. command_argument_count() > 0) flux(7, 2) = 0
    u = u + flux ! mark: after
    call MPI_Allreduce(sum(u), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  end do
  call MPI_Finalize()
end program
