// Each case is correct unless `wrong` is set. `PROGRAM NAME` runs one case with its mistake, and `PROGRAM`
// runs all without theirs. A comment `finds NAME: KIND [warning]` marks the line of the finding, and `names
// NAME` that of a related place.
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int wrong;
static int me;
static int size;
static int caseCount;
static struct {
    const char* name;
    void (*run)(void);
} cases[64];

#define CASE(function)                                                                                       \
    static void function(void);                                                                              \
    __attribute__((constructor)) static void function##Registered(void) {                                    \
        cases[caseCount].name = #function;                                                                   \
        cases[caseCount++].run = function;                                                                   \
    }                                                                                                        \
    static void function(void)

#define EXPECT(condition)                                                                                    \
    if (!wrong && !(condition)) {                                                                            \
        printf("unexpected in line %d\n", __LINE__);                                                         \
    }

static int runCases(int argc, char** argv, int threadLevel) {
    MPI_Init_thread(&argc, &argv, threadLevel, &threadLevel);
    MPI_Comm_rank(WORLD, &me);
    MPI_Comm_size(WORLD, &size);
    wrong = argc > 1;
    int ran = 0;
    for (int index = 0; index < caseCount; ++index) {
        if (!wrong || strcmp(cases[index].name, argv[1]) == 0) {
            cases[index].run();
            ++ran;
        }
        if (!wrong) {
            MPI_Barrier(WORLD);
        }
    }
    MPI_Finalize(); // mark: finalize
    printf("ran %d of %d\n", ran, caseCount);
    return 0;
}
