! A shared library. The program has its own copies of the variables that it uses.
module state
    implicit none
    integer :: step = 0 ! the C library has a `step` and a `time` too
    real(8) :: time = 0
    integer, parameter :: ghosts = 2
    integer :: mine = -1
    !$omp threadprivate(mine)
end module

module secretive
    implicit none
    private
    integer :: depth = -1
end module

module middle
    use state, only: step, now => time, halo => ghosts, mine
    implicit none
    integer :: depth = 7
end module
