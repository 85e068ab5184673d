! Variables with the names of intrinsics, which GDB 13 cannot parse by itself.
module world
   implicit none
   integer :: size
   type :: team
      integer :: rank = 0
      integer :: size = 0
   end type team
contains
   subroutine work(rank, lap)
      integer, intent(in) :: rank, lap
      integer :: product
      product = rank*lap ! mark: work
   end subroutine work
end module world

program keywords
   use mpi
   use world
   implicit none
   integer :: rank, ierr, lap, a(0:3), shape(2)
   integer, allocatable :: loc(:)
   type(team) :: teams(2)

   call MPI_Init(ierr)
   call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
   call MPI_Comm_size(MPI_COMM_WORLD, size, ierr)
   a = [10, 11, 12, 13]
   shape = [3, 4]
   allocate (loc(-1:1))
   loc = [7, 8, 9]
   teams = [team(-1, -1), team(rank, 5)]
   do lap = 1, 3 ! mark: ready
      call work(rank, lap)
   end do
   call MPI_Finalize(ierr)
end program keywords
