// Floating-point exceptions, for `catch nan`.
#include "cases.h"

#include <fenv.h>
#include <math.h>
#include <omp.h>

static volatile double zero = 0;
static volatile double sink;

CASE(zeroByZero) {
    sink = zero / (1 - wrong); // finds zeroByZero: nan
}

CASE(oneByZero) {
    sink = 1 / (zero + 1 - wrong); // finds oneByZero: division-by-zero
}

CASE(overflows) {
    const volatile float large = wrong ? 1e30F : 1;
    sink = large * large; // finds overflows: overflow
}

CASE(becomesInteger) {
    const volatile double large = wrong ? 1e10 : 1e9;
    sink = (int)large; // finds becomesInteger: overflow
}

CASE(logOfNegative) {
    sink = log(zero + 1 - 2 * wrong); // finds logOfNegative: nan
}

CASE(logOfZero) {
    sink = log(zero + 1 - wrong); // finds logOfZero: division-by-zero
}

CASE(expOverflows) {
    sink = exp(zero + 700 + 100 * wrong); // finds expOverflows: overflow
}

CASE(inNewThread) {
#pragma omp parallel num_threads(2)
    sink = sqrt(zero - wrong * omp_get_thread_num()); // finds inNewThread: nan
}

// None of these makes a NaN in the program's own code.
CASE(passesOver) {
    const volatile double none = NAN;
    const volatile double infinite = INFINITY;
    EXPECT(!(none < 1) && isnan(none + 1) && isinf(infinite * 2) && exp(zero - 800) == 0);
    feraiseexcept(FE_INVALID | FE_DIVBYZERO);
    double large = 1e308;
    MPI_Allreduce(MPI_IN_PLACE, &large, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    EXPECT(isinf(large) && isinf(strtod("1e999", NULL)));
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_FUNNELED);
}
