! A field on a 2 x 2 grid of ranks, kept in a module as real codes keep theirs. With the argument `stale`,
! one halo of rank 3 is wrong, and rank 2 has a NaN.
module Mesh_Data
   implicit none

   type patch
      integer :: id
      real(8), allocatable :: rho(:, :, :) ! mark: rho
   end type patch

   type patch_set
      type(patch) :: blocks(2)
      real(8) :: dt
   end type patch_set

   integer, parameter :: ni = 4, nj = 3
   type(patch_set) :: mesh ! mark: mesh
   integer :: cycles = 0
   real(8) :: flat(ni*nj)

contains

   subroutine Fill_With_Halo(rho, corner) ! mark: fill
      real(8), intent(out) :: rho(0:, 0:, :)
      integer, intent(in) :: corner(2)
      integer :: i, j, k

      forall (i=0:ni + 1, j=0:nj + 1, k=1:3) rho(i, j, k) = corner(1)*ni + i + 100*(corner(2)*nj + j) + 10000*k
   end subroutine Fill_With_Halo

   integer function twice_cycles()
      twice_cycles = 2*cycles
   end function twice_cycles

end module Mesh_Data

program tiles
   use, intrinsic :: ieee_arithmetic
   use mpi
   use Mesh_Data
   implicit none

   integer :: me, cart, corner(2), ierr, b, i, j ! mark: declared
   character(len=8) :: word
   real(8) :: energy

   call MPI_Init(ierr)
   call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
   call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 2], [.false., .false.], .false., cart, ierr)
   call MPI_Cart_coords(cart, me, 2, corner, ierr)
   call get_command_argument(1, word)

   b = 2
   i = 3
   j = 1
   mesh%dt = 0.04d0
   mesh%blocks%id = [7, 8]
   flat = [(i + 0.5d0*me, i=1, ni*nj)]
   allocate (mesh%blocks(b)%rho(0:ni + 1, 0:nj + 1, 3))
   call Fill_With_Halo(mesh%blocks(b)%rho, corner) ! mark: call-fill
   if (word == 'stale' .and. me == 3) mesh%blocks(b)%rho(0, 2, :) = 0
   if (word == 'stale' .and. me == 2) mesh%blocks(b)%rho(2, 1, 3) = ieee_value(energy, ieee_quiet_nan)

   do cycles = 1, 5
      energy = mesh%blocks(b)%rho(i, j, 1)*mesh%dt*twice_cycles() ! mark: cycle
      call MPI_Barrier(cart, ierr) ! mark: cycled
   end do
   call MPI_Finalize(ierr)
end program tiles
