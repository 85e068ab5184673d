! Arrays that differ between ranks in their values, and in their shapes.
module helpers
contains
  integer function twice(n)
    integer, intent(in) :: n
    twice = 2 * n
  end function
end module

program fields
  use helpers
  use mpi
  use ieee_arithmetic
  implicit none
  integer :: me, ierr
  real(8), allocatable :: u(:,:), ragged(:)
  character(len=5) :: label = 'north'

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
  allocate(u(0:2,-1:0), ragged(3 + me / 2))
  u = 1
  ragged = 0
  u(0,-1) = ieee_value(1d0, ieee_quiet_nan)
  if (me == 1) then
    u(2,-1) = ieee_value(1d0, ieee_quiet_nan)
    u(1,0) = 3.5d0
  end if
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  ierr = twice(len(label)) ! mark: ready
  ierr = twice(ierr) ! mark: again
  call MPI_Finalize(ierr)
end program
