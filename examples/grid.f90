! The plate is a ring of columns, cut into one strip for each rank.
module grid
   use, intrinsic :: iso_c_binding, only: c_double, c_int, c_ptr
   use mpi
   use options, only: strikes
   implicit none
   private
   public :: ny, columns_of, halo, relax

   integer, parameter :: ny = 16
   integer, parameter :: strip = 128
   integer, parameter :: leftwards = 1, rightwards = 2

   interface
      ! In stencil.cpp. Writes the next step and gives the sum of the squared changes.
      real(c_double) function relax(u, next, heating, nx, ny, alpha) bind(c)
         import :: c_double, c_int, c_ptr
         real(c_double), intent(in) :: u(*)
         real(c_double), intent(inout) :: next(*)
         type(c_ptr), value :: heating
         integer(c_int), value :: nx, ny
         real(c_double), value :: alpha
      end function relax
   end interface

contains

   ! The columns do not divide evenly: the last rank has one fewer.
   integer function columns_of(rank, size) result(nx)
      integer, intent(in) :: rank, size

      nx = min(strip, strip*size - 1 - strip*rank)
   end function columns_of

   ! Fills columns 0 and nx+1 with the neighbours' edges.
   subroutine halo(u, nx, step, rank, size)
      integer, intent(in) :: nx, step, rank, size
      real(c_double), intent(inout) :: u(0:ny + 1, 0:nx + 1)
      integer :: left, right, tag, ierr

      left = modulo(rank - 1, size) ! mark: halo
      right = modulo(rank + 1, size)
      call MPI_Sendrecv(u(1, 1), ny, MPI_DOUBLE_PRECISION, left, leftwards, & ! mark: send-left
                        u(1, nx + 1), ny, MPI_DOUBLE_PRECISION, right, leftwards, &
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)

      tag = rightwards ! mark: halo-half
      if (strikes('hang', step, rank, size)) tag = 99
      call MPI_Sendrecv(u(1, nx), ny, MPI_DOUBLE_PRECISION, right, rightwards, & ! mark: send-right
                        u(1, 0), ny, MPI_DOUBLE_PRECISION, left, tag, &
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
      if (strikes('overrun', step, rank, size)) u(:, nx + 2) = 0
   end subroutine halo

end module grid
