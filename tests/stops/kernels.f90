! Procedures whose set-up, or whose last statement, the compiler files under a misleading line.
module kernels
  implicit none
  type :: bag
    integer, allocatable :: items(:)
    integer :: count = 7
  contains
    procedure :: add_one, several => add_many
    generic :: add => add_one, several
  end type
  interface Swap
    module procedure swap_real, exchange_integers
  end interface
  interface norm
    module procedure norm, norm_of_two
  end interface
contains
  subroutine continued(lo, hi, & ! mark: continued-header
                       a,      & ! mark: continued-middle
                       b)
    integer :: lo, hi, i ! mark: continued-declaration
    real(8) :: a(lo-2:hi+2), b(lo-2:hi+2)
    do i = lo, hi ! mark: continued
      b(i) = a(i) ! mark: continued-loop
    end do
  end subroutine

  subroutine automatic(n, text, shaped, &
                       fresh)
    integer, intent(in) :: n
    character(*), intent(in) :: text
    real(8), intent(in) :: shaped(0:, :)
    type(bag), intent(out) :: fresh
    real(8) :: work(n, &
                    2*n)
    character(len(text) + 1) :: longer
    type(bag) :: own
    integer, allocatable :: later(:)
    work = shaped(0, 1) ! mark: automatic
    longer = text
    allocate (later(n))
    fresh%count = own%count + size(work)
  end subroutine

  function doubled(v, &
                   n) result(w)
    integer, intent(in) :: n
    real(8), intent(in) :: v(n)
    real(8) :: w(n)
    w = 2*v ! mark: doubled
  end function

  subroutine loops_first(n, &
                         a)
    integer :: n, a(n)
    do while (n > 0) ! mark: loops-first
      a(n) = n
      n = n - 1
    end do
  end subroutine

  subroutine associates_first(n, &
                              a)
    integer :: n, a(n)
    associate (part => a(2:n)) ! mark: associates-first
      part = 1 ! mark: associates-body
      a(1) = sum(part) ! mark: associates-last
    end associate
  end subroutine

  subroutine threads_first(n, &
                           a)
    integer :: n, i
    real(8) :: a(n), tmp
    !$omp parallel do private(tmp) num_threads(1) ! mark: threads-first
    do i = 1, n ! mark: omp-do
      tmp = i*4 ! mark: omp-body
      a(i) = tmp ! mark: omp-last
    end do
  end subroutine

  subroutine regions(n, a)
    integer :: n, i, j, total
    real(8) :: a(n)
    total = 0 ! mark: regions
    !$omp parallel num_threads(1)
    j = 5
    !$omp do reduction(+:total)
    do i = 1, n
      j = i + 1
      total = total + j ! mark: reduction-last
    end do
    !$omp end do
    a(1) = total ! mark: region-last
    !$omp end parallel
    !$omp parallel do num_threads(1) collapse(2)
    do j = 1, 2
      do i = 1, n
        a(i) = i + 10*j ! mark: collapse-last
      end do
    end do
  end subroutine

  subroutine nests(n, total)
    integer :: n, total, i, j, squares(n)
    !$omp parallel do num_threads(1) schedule(dynamic)
    do i = 1, n
      squares(i) = i*i ! mark: only-statement
    end do
    !$omp parallel do num_threads(1) reduction(+:total)
    do j = 1, n
      do i = 1, n ! mark: inner-do
        total = total + j*squares(i) ! mark: inner-only
      end do
    end do
  end subroutine

  subroutine concurrent_first(n, &
                              table)
    integer :: n, table(n, n), i, j
    do concurrent(i=1:n, j=1:n) ! mark: concurrent-first
      table(i, j) = 1 ! mark: concurrent-only
    end do
    do i = 1, n
      table(i, i) = 0
    end do
    do concurrent(i=1:n, j=1:n, i > j)
      table(i, j) = 2 ! mark: masked-only
    end do
  end subroutine

  subroutine hosts(text, &
                   grid, fresh)
    character(*), intent(in) :: text
    real(8), intent(in) :: grid(:, :)
    type(bag), intent(out) :: fresh
    integer, allocatable :: spare(:)
    fresh%count = len(text) + size(grid) ! mark: hosts
    call guest()
    return
  contains
    subroutine guest()
      spare = [1]
    end subroutine
  end subroutine

  subroutine selects_first(word, k)
    character(*) :: word
    integer :: k
    select case (word) ! mark: selects-first
    case ('never')
      k = 1
    case default
      k = 2
      return
    end select
    k = 3
  end subroutine

  subroutine leaves_a_loop(k)
    integer :: k
    do
      k = k + 1
      if (k > 4) exit ! mark: loop-exit
    end do
    write (*, '(a, i0)') 'left at ', & ! mark: write-begins
      k
    associate (twice => 2*k)
      k = twice ! mark: associate-only
    end associate
  end subroutine

  subroutine add_one(self, item)
    class(bag) :: self
    integer :: item
    self%count = self%count + item ! mark: add-one
  end subroutine

  subroutine add_many(self, items)
    class(bag) :: self
    integer :: items(:)
    self%count = self%count + sum(items) ! mark: add-many
  end subroutine

  subroutine blocks(n, a)
    integer :: n, a(n), k, i
    class(*), allocatable :: thing
    k = 0 ! mark: blocks
    associate (e => a(1) + 10, s => a(2:4)) ! mark: associate
      k = e + s(1) ! mark: associate-body
      a(5) = k + e + sum(s) ! mark: associate-last
    end associate
    block
      integer :: scratch(n)
      scratch = 3
      k = sum(scratch) ! mark: block-last
    end block
    allocate (thing, source=k)
    select type (thing)
    type is (real)
      k = -1 ! mark: select-not-taken
    type is (integer)
      k = thing + 1
      k = k + 1 ! mark: select-last
    end select
    do concurrent(i=1:n)
      a(i) = i
      a(i) = a(i) + k ! mark: concurrent-last
    end do
    ! mark: comment
    call swap(a(1), & ! mark: call-begins
              a(2)) ! mark: call-ends
    do i = 1, 3
      associate (s => a(i:i + 1))
        k = i
        if (k > 1) then
          s = k ! mark: nested-last
        end if
      end associate
    end do
  end subroutine

  subroutine swap_real(x, y)
    real(8) :: x, y, t
    t = x ! mark: swap-real
    x = y
    y = t
  end subroutine

  subroutine exchange_integers(x, &
                               y)
    integer :: x, y, t
    t = x ! mark: swap-integers
    x = y
    y = t
  end subroutine

  real(8) function norm(x)
    real(8) :: x
    norm = abs(x) ! mark: norm-one
  end function

  real(8) function norm_of_two(x, y)
    real(8) :: x, y
    norm_of_two = hypot(x, y) ! mark: norm-two
  end function
end module
