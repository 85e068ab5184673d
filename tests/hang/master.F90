! The master broadcasts the end of the work, but the workers probe for it.
program master
#if defined(BINDING_f08)
   use mpi_f08
#elif defined(BINDING_usempi)
   use mpi
#endif
   implicit none
#if defined(BINDING_mpifh)
   include 'mpif.h'
#endif
   integer :: me, ierr
   integer, allocatable :: work(:)

   call MPI_Init(ierr)
   call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
   allocate (work(1000000), source=0)
   if (me == 0) then
      call MPI_Send(work, 1, MPI_INTEGER, 1, 3, MPI_COMM_WORLD, ierr)
      call MPI_Bcast(work, size(work), MPI_INTEGER, 0, MPI_COMM_WORLD, ierr) ! mark: bcast
   else
      call MPI_Recv(work, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
      call MPI_Probe(0, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr) ! mark: probe
   end if
   call MPI_Finalize(ierr)
end program master
