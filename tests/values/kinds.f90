! Only parameters, in an archive: the linker leaves its object out, and its debug information with it.
module kinds
    implicit none
    integer, parameter :: wp = selected_real_kind(12, 100)
    real(wp), parameter :: pi = 3.14159265358979323846_wp, two_pi = 2*pi
    integer, parameter :: primes(3) = [2, 3, 5]
    character(*), parameter :: title = 'a ! b'
end module
