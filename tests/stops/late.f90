! A library that late_loader.c loads while it runs.
subroutine late_kernel(n, &
                       a) bind(c)
  integer, value :: n
  integer :: a(2:n + 1)
  a(2) = a(2) + n ! mark: late
end subroutine
