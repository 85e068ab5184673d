! The loop whose conditions are timed. It prints the nanoseconds of one pass, as the best of its sweeps.
module hot_mesh
  implicit none
  type :: block
    real(8), allocatable :: rho(:,:)
  end type
  type(block), allocatable :: blocks(:)
contains
  subroutine sweep(u, n, total)
    integer, intent(in) :: n
    real(8), intent(in) :: u(n, n)
    real(8), intent(inout) :: total
    integer :: i, j
    do j = 1, n
      do i = 1, n
        total = total + u(i, j) * i ! conditions_bench.cpp has the number of this line
      end do
    end do
  end subroutine
end module

program hot_loop
  use mpi
  use hot_mesh
  implicit none
  integer :: ierr, n, sweeps, round
  character(20) :: word
  real(8) :: total, best, start
  call MPI_Init(ierr)
  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) sweeps
  allocate(blocks(1))
  allocate(blocks(1)%rho(n, n), source=1d0)
  total = 0
  best = huge(best)
  do round = 1, sweeps
    start = MPI_Wtime()
    call sweep(blocks(1)%rho, n, total)
    best = min(best, MPI_Wtime() - start)
  end do
  print '(a, f0.2)', 'one pass ', best / n / n * 1d9
  call MPI_Finalize(ierr)
end program
