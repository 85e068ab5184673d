! Mistakes in Fortran, through each binding. Its arguments and comments are those of cases.h.
module fields
  implicit none
  real(4), allocatable :: single(:)
  real(8), allocatable :: grid(:, :)
end module

program bindings
  use fields
#if defined(BINDING_f08)
  use mpi_f08
#elif defined(BINDING_usempi)
  use mpi
#endif
  implicit none
#if defined(BINDING_mpifh)
  include 'mpif.h'
#endif
#if defined(BINDING_f08)
  type(MPI_Request) :: request
  type(MPI_Datatype) :: row
#else
  integer :: request, row
#endif
  character(32) :: wrong
  integer :: me, ierr, first, second
  real(8) :: got(8) = 0, small(4, 4) = 0
  common /pair/ first, second

  call get_command_argument(1, wrong)
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
  allocate(single(16), grid(4, 4))
  single = 1.5
  grid = 0

  if (me == 0) then
    call MPI_Send(single, 8, MPI_REAL, 1, 3, MPI_COMM_WORLD, ierr) ! names kinds
  else if (me == 1 .and. wrong == 'kinds') then
    call MPI_Recv(got, 8, MPI_DOUBLE_PRECISION, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr) ! finds kinds: type-mismatch
  else if (me == 1) then
    call MPI_Recv(single, 8, MPI_REAL, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
  end if

  if (wrong == 'declared') then
    call MPI_Bcast(single, 4, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr) ! finds declared: type-mismatch
  end if
  call MPI_Bcast(got(5), merge(5, 4, wrong == 'short'), MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr) ! finds short: buffer-size
  call MPI_Bcast(first, 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(grid(1, :), 4, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr)
  call MPI_Allreduce(MPI_IN_PLACE, got, merge(me + 1, 1, wrong == 'counts'), MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, ierr) ! finds counts: collective-mismatch

  call MPI_Type_vector(4, 1, 4, MPI_DOUBLE_PRECISION, row, ierr) ! finds leak: handle-leak warning
  call MPI_Type_commit(row, ierr)
  call MPI_Isend(grid(2, 1), 1, row, me, 0, MPI_COMM_WORLD, request, ierr) ! names written
  grid(merge(2, 3, wrong == 'written'), 4) = 1
  call MPI_Recv(got, 4, MPI_DOUBLE_PRECISION, me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr) ! finds written: buffer-in-use
  if (wrong /= 'leak') call MPI_Type_free(row, ierr)

  if (wrong == 'section') then
    call MPI_Irecv(grid(1, :), 4, MPI_DOUBLE_PRECISION, me, 0, MPI_COMM_WORLD, request, ierr) ! finds section: buffer-in-use
  else if (wrong == 'smallSection') then
    call MPI_Irecv(small(1, :), 4, MPI_DOUBLE_PRECISION, me, 0, MPI_COMM_WORLD, request, ierr) ! finds smallSection: buffer-in-use
  else
    call MPI_Irecv(grid(:, 2), 4, MPI_DOUBLE_PRECISION, me, 0, MPI_COMM_WORLD, request, ierr)
  end if
  call MPI_Send(got, 4, MPI_DOUBLE_PRECISION, me, 0, MPI_COMM_WORLD, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Finalize(ierr)
  print '(a)', 'ran 1 of 1'
end program
