! Calls each procedure of kernels.f90 once.
program places
  use mpi
  use kernels
  implicit none
  integer :: ierr, provided, n, whole(5), table(3, 3)
  real(8) :: a(7) = [1, 2, 3, 4, 5, 6, 7], b(7), grid(2, 3)
  type(bag) :: fresh
  ierr = -99
  provided = -99
  call mpi_init_thread(MPI_THREAD_FUNNELED, provided, ierr)
  grid = 1.5d0
  call continued(1, 3, a, b) ! mark: call-continued
  call automatic(3, 'four', grid, fresh) ! mark: call-automatic
  b = doubled(a, 7)
  n = 5
  call loops_first(n, whole)
  call associates_first(5, whole)
  call threads_first(6, b)
  call regions(6, b)
  whole = [1, 2, 3, 4, 5]
  call blocks(5, whole)
  call swap(a(1), a(2))
  b(1) = norm(a(1)) + norm(a(1), a(2))
  call synchronise(MPI_COMM_WORLD, 7, b)
  call included(2, whole)
  call legacy(2, 3, grid)
  n = 0
  call nests(3, n)
  call concurrent_first(3, table)
  call hosts('text', grid, fresh)
  call selects_first('other', n)
  call leaves_a_loop(n)
  call fresh%add(1)
  call fresh%add([2, 3])
  call mpi_finalize(ierr)
contains
  subroutine synchronise(comm, n, &
                         field)
    integer :: comm, n, status
    real(8) :: field(n)
    call mpi_barrier(comm, status) ! mark: synchronise
    field(1) = status ! mark: synchronised
  end subroutine
  include 'included.inc'
end program
