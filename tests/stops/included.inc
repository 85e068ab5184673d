  subroutine included(n, &
                      a)
    integer :: n
    integer :: a(-n:n)
    a(0) = n ! mark: included
  end subroutine
