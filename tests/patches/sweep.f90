! Millions of passes through a few lines. A condition that went through GDB would take hours.
module mesh
  implicit none
  integer, parameter :: n = 1000
  type :: block
    real(8), allocatable :: rho(:,:)
    integer, pointer :: owner => null()
  end type
  type(block), allocatable :: blocks(:)
  real(8), allocatable :: never(:)
  real(8) :: floor_value = 0.5d0
  integer :: own_count = 0
  !$omp threadprivate(own_count)
contains
  subroutine fill(field, lo, hi, total)
    integer, intent(in) :: lo, hi
    real(8), intent(inout) :: field(lo-2:hi+2, lo-2:hi+2), total
    integer :: i, j
    do j = lo, hi
      do i = lo, hi
        total = total + field(i, j) * (i + j) ! mark: cell
      end do
    end do
  end subroutine

  subroutine in_threads(field, total)
    real(8), intent(inout) :: field(:,:)
    integer(8), intent(out) :: total
    integer :: i, j
    total = 0
    !$omp parallel do private(i) reduction(+:total) num_threads(3)
    do j = 1, size(field, 2)
      do i = 1, size(field, 1)
        own_count = own_count + 1
        total = total + int(field(i, j)) + j ! mark: thread
      end do
    end do
  end subroutine
end module

program sweep
  use mpi
  use mesh
  implicit none
  integer :: ierr, b, rare, k
  integer(8) :: whole
  real(8) :: total
  call MPI_Init(ierr)
  allocate(blocks(2))
  total = 0
  do b = 1, 2
    allocate(blocks(b)%rho(-1:n+2, -1:n+2))
    blocks(b)%rho = b
  end do
  blocks(2)%rho(700, 900) = -1
  do b = 1, 2
    call fill(blocks(b)%rho, 1, n, total) ! mark: call
  end do
  call in_threads(blocks(1)%rho, whole) ! mark: filled
  rare = 0
  do k = 1, 3000000
    if (mod(k, 2) == 0) then
      rare = rare + 1 ! mark: short
    end if
  end do
  print '(f0.1, 1x, i0, 1x, i0)', total, whole, rare ! mark: end
  call MPI_Finalize(ierr)
end program
