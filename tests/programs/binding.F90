! The same program for each of MPI's three Fortran bindings.
program binding
#if defined(BINDING_f08)
   use mpi_f08
#elif defined(BINDING_usempi)
   use mpi
#endif
   implicit none
#if defined(BINDING_mpifh)
   include 'mpif.h'
#endif
   integer :: rank
   integer, volatile :: ierr = -1

   rank = -1 ! mark: main
   call MPI_Init(ierr)
   rank = -2 ! mark: start
   call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
   if (rank == 0) then
      rank = 0 ! mark: alone
   end if
   call MPI_Barrier(MPI_COMM_WORLD, ierr)
   print '(a, i0)', 'hello ', rank ! mark: hello
   call MPI_Finalize(ierr)
end program binding
