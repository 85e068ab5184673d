#include "patches/random_loops.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace rankdbg::test {
namespace {

constexpr std::string_view fortranLoop = R"(module state
  type :: base
    integer(2) :: small
  end type
  type, extends(base) :: cell
    real(8), allocatable :: v(:)
    real, pointer :: p
  end type
  type(cell), allocatable :: cells(:)
  integer(8) :: big
  real(8), pointer :: view(:)
  logical :: flag
  integer(1) :: tiny1
  integer, parameter :: three = 3
  integer, volatile :: sink = 0
contains
  subroutine pass(k, i, x, s, a, n, grid, one, extra)
    integer, intent(in) :: k, i, n
    real(8), intent(in) :: x, a(:), grid(0:n, -1:1)
    real, value :: s
    class(base), intent(in) :: one
    integer, optional :: extra
    integer :: j
    j = mod(abs(i), 4) + 1
STATEMENTS
    if (sink == -5) print *, k, i, j, n, one%small, x, s, a(sink), grid(sink, sink), size(a), present(extra)
  end subroutine
end module
program loop
  use mpi
  use state
  use, intrinsic :: ieee_arithmetic
  real(8), target :: store(8)
  real(8) :: r(12), grid(0:4, -1:1), odd(5)
  call MPI_Init(ierr)
  call random_init(.true., .true.)
  odd = [0d0, -0d0, 2.5d0, ieee_value(0d0, ieee_quiet_nan), ieee_value(0d0, ieee_positive_inf)]
  allocate(cells(4))
  do k = 1, 4
    allocate(cells(k)%v(-1:5), cells(k)%p)
  end do
  view => store(7:1:-2)
  do k = 1, 40
    call random_number(r)
    call random_number(store)
    call random_number(grid)
    do m = 1, 4
      cells(m)%small = int(r(m) * 20 - 10, 2)
      cells(m)%v = r(m:m+6) * 8 - 4
      cells(m)%p = real(r(m + 8))
    end do
    big = int(r(5) * 2d10 - 1d10, 8)
    tiny1 = int(r(6) * 20 - 10, 1)
    flag = r(7) > 0.5
    store(1) = merge(odd(mod(k, 5) + 1), store(1), r(8) > 0.5)
    if (flag) then
      call pass(k, int(r(9) * 40) - 20, r(10) * 10 - 5, real(r(11)), store(1:8:2), 4, grid, cells(2), m)
    else
      call pass(k, int(r(9) * 40) - 20, r(10) * 10 - 5, real(r(11)), store(1:8:2), 4, grid, cells(3))
    end if
  end do
  call MPI_Finalize(ierr)
end program
)";

constexpr std::string_view cLoop = R"(#include <array>
#include <cmath>
#include <mpi.h>
#include <random>
#include <vector>
struct Base { short small; };
struct Cell : Base { double v[3][4]; float* p; char letter; };
std::vector<Cell> cells(4);
std::array<unsigned char, 4> bytes;
long big;
unsigned long wide;
bool flag;
volatile int sink;
__attribute__((noipa)) void use(int, int, int, unsigned, double, float, const std::vector<double>&, const Cell*) {}
__attribute__((noipa)) void pass(int k, int i, unsigned u, double x, float s, const std::vector<double>& a, const Cell* one) {
    const int j = u % 4;
STATEMENTS
    use(k, i, j, u, x, s, a, one);
    sink = 0;
}
int main() {
    MPI_Init(nullptr, nullptr);
    std::mt19937 random;
    const auto r = [&] { return random() / 4294967296.0; };
    const double odd[] = {0.0, -0.0, 2.5, NAN, INFINITY};
    std::vector<double> a(4);
    float floats[4];
    for (int k = 1; k <= 40; ++k) {
        for (int m = 0; m < 4; ++m) {
            cells[m].small = r() * 20 - 10;
            cells[m].letter = r() * 200 - 100;
            cells[m].p = &(floats[m] = r());
            for (auto& row : cells[m].v) row[m] = r() * 8 - 4;
            a[m] = r() > 0.8 ? odd[random() % 5] : r();
            bytes[m] = random();
        }
        big = r() * 2e10 - 1e10;
        wide = random() * 3000000007UL;
        flag = r() > 0.5;
        pass(k, r() * 40 - 20, random(), r() * 10 - 5, r(), a, &cells[k % 4]);
    }
    MPI_Finalize();
}
)";

} // namespace

std::string RandomLoop::source() const {
    std::string statements;
    for (int i = 0; i < places; ++i) {
        statements += "    sink = sink + k + " + std::to_string(i) + (fortran_ ? "\n" : ";\n");
    }
    return replaced(std::string(fortran_ ? fortranLoop : cLoop), "STATEMENTS\n", statements);
}

int RandomLoop::firstLine() const {
    const auto text = fortran_ ? fortranLoop : cLoop;
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.find("STATEMENTS")), '\n'));
}

std::string RandomLoop::choose(const std::vector<std::string>& forms, int depth) {
    std::string text;
    for (const char c : forms[random_() % forms.size()]) {
        text += c == 'I'   ? whole(depth - 1)
                : c == 'R' ? real(depth - 1)
                : c == 'L' ? condition(depth - 1)
                           : std::string(1, c);
    }
    return text;
}

// A few can overflow, divide by zero or leave their bounds, and must then stop on both paths.
std::string RandomLoop::whole(int depth) {
    if (depth <= 0 || random_() % 4 == 0) {
        return fortran_ ? choose({"i", "j", "k", "7", "three", "$rank", "big", "tiny1", "cells(j)%small",
                                  "one%small", "size(a)", "lbound(grid, 2)", "ubound(cells(j)%v, 1)"},
                                 0)
                        : choose({"i", "j", "k", "7", "u", "$size", "big", "wide", "3u", "0x10",
                                  "cells[j].small", "+one->letter", "a.size()", "+bytes[j]", "(*one).small"},
                                 0);
    }
    return fortran_ ? choose({"(I + I)", "(I - I)", "(j * I)", "(I / 3)", "(-I)", "abs(I)", "mod(I, j + 1)",
                              "modulo(I, -3)", "min(I, I, I)", "max(I, I)", "sign(I, I)", "iand(I, I)",
                              "ieor(i, I)", "(j ** 3)", "nint(x * j)", "floor(x)", "ceiling(x + s)",
                              "int(x, 8)", "(k / (i + 20))"},
                             depth)
                    : choose({"(I + I)", "(I - I)", "(j * I)", "(I / 3)", "(-I)", "(~I)", "abs(i * j)",
                              "(I % (j + 2))", "(I & I)", "(I ^ I)", "(u << j)", "(I >> j)", "(int) x",
                              "(unsigned) (I)", "(long) (I)", "(flag ? i : k)", "(k / (i + 19))"},
                             depth);
}

std::string RandomLoop::real(int depth) {
    if (depth <= 0 || random_() % 4 == 0) {
        return fortran_ ? choose({"x", "s", "0.1", "2.5d0", "a(j)", "a(1)", "view(j)", "grid(j, -1)",
                                  "cells(j)%v(j - 2)", "cells(5 - j)%p", "epsilon(s)"},
                                 0)
                        : choose({"x", "s", "0.1", "2.5f", "a[j]", "a.back()", "a.at(1)", "cells[j].v[2][j]",
                                  "*one->p", "one[0].v[1][3 - j]"},
                                 0);
    }
    return fortran_ ? choose({"(R + R)", "(R - I)", "(R * R)", "(R / R)", "(-R)", "abs(R)", "sqrt(abs(R))",
                              "sqrt(R)", "max(R, R)", "min(R, R, R)", "sign(R, R)", "(R ** 2)", "(R ** (-3))",
                              "real(I)", "dble(R)", "real(R, kind=4)"},
                             depth)
                    : choose({"(R + R)", "(R - I)", "(R * R)", "(R / (s + 1))", "(-R)", "fabs(R)",
                              "std::abs(R)", "std::sqrt(s)", "sqrt(fabs(R))", "(double) (I)", "(float) (R)"},
                             depth);
}

std::string RandomLoop::condition(int depth) {
    if (depth <= 0 || random_() % 3 == 0) {
        return fortran_
                   ? choose({"I < I", "I == I", "I /= I", "I >= R", "R > R", "R <= R", "R == R", "R /= R",
                             "isnan(R)", "ieee_is_finite(R)", "flag", "btest(I, j)",
                             "(present(extra) .and. extra > i)", "associated(view)"},
                            3)
                   : choose({"I < I", "I == I", "I != I", "I >= R", "R > R", "R <= R", "R == R", "R != R",
                             "isnan(R)", "std::isinf(R)", "flag", "I", "!a.empty()", "one->p != 0"},
                            3);
    }
    return fortran_ ? choose({"(L .and. L)", "(L .or. L)", "(.not. (L))", "((L) .neqv. (L))"}, depth)
                    : choose({"(L && L)", "(L || L)", "!(L)"}, depth);
}

} // namespace rankdbg::test
