! Has the text that the released settings of the window keep breakpoints on, but on other lines than then.
module grid
   use mpi
   implicit none
   integer, parameter :: ny = 2, tag = 1
   double precision :: u(ny, 0:1) = 0
contains
   ! Fills columns 0 and nx+1 with the neighbours' edges.
   subroutine halo(u, nx, step, rank, size)
      integer, intent(in) :: nx, step, rank, size
      double precision, intent(inout) :: u(ny, 0:nx)
      integer :: left, ierr

      left = modulo(rank - step, size)
      call MPI_Sendrecv(u(1, nx), ny, MPI_DOUBLE_PRECISION, left, tag, &
                        u(1, 0), ny, MPI_DOUBLE_PRECISION, left, tag, &
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
   end subroutine halo
end module grid

program main
   use grid
   integer :: ierr
   call MPI_Init(ierr)
   call halo(u, 1, 1, 0, 1)
   call MPI_Finalize(ierr)
end program main
