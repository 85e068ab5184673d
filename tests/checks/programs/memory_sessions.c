// Programs for the commands about memory and arithmetic. The argument names one.
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int me;
static volatile double zero = 0;
static void* kept[100000];

static void overruns(void) {
    double* u = malloc(1000 * sizeof *u); // mark: allocates
    u[1000] = 7;                          // mark: overruns
    printf("read back %g\n", u[1000]);    // mark: after
    u[-1] = 1;                            // mark: underruns
    free(u);                              // mark: frees
}

static void lose(void) {
    volatile char* lost = malloc(300); // mark: loses
    *lost = 1;
}

static void grows(void) {
    double* field = calloc(1000, sizeof *field); // mark: field
    double* gone = malloc(80);
    free(gone); // mark: gone
    for (int step = 0; step < 3; ++step) {
        kept[step] = me == 1 ? malloc(1 << 20) : NULL; // mark: grows
        lose();
        field[step] = step; // mark: step
    }
    free(field);
}

static void crowds(void) {
    for (int at = 0; at < 100000; ++at) {
        kept[at] = malloc(8192);
    }
    free(kept[99999]);
    *(char*)kept[99999] = 1;
    double* large = malloc(1 << 20);
    large[1 << 17] = 1; // mark: crowded
}

static sigjmp_buf escape;

static void onFault(int number) {
    siglongjmp(escape, number);
}

static void handles(void) {
    signal(SIGSEGV, onFault);
    if (sigsetjmp(escape, 1) == 0) {
        *(volatile int*)8 = 1;
    }
    printf("own handler %d\n", signal(SIGSEGV, onFault) == onFault);
    overruns();
}

static double inverse(double x) {
    return 1 / x;
}

static void blocks(void) {
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGTRAP);
    sigprocmask(SIG_BLOCK, &all, NULL);
    overruns();
}

static void twice(void) {
    overruns();
    char* other = malloc(16);
    other[16] = (char)inverse(1); // mark: second
    free(other);
}

static void divides(void) {
    double sum = 0;
    for (int step = 1; step <= 3; ++step) {
        sum += step / zero; // mark: divides
    }
    printf("sum %g\n", sum);          // mark: sum
    const double made = sum - sum;    // mark: subtracts
    const double bad = log(zero - 1); // mark: log
    printf("made %d %d\n", isnan(made) != 0, isnan(bad) != 0);
    printf("masks %#x\n", __builtin_ia32_stmxcsr() & 0x1F80);
}

static void forks(void) {
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGFPE, SIG_IGN);
        _exit(isinf(1 / zero) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    printf("child %d\n", status);
}

static void traps(void) {
    feenableexcept(FE_DIVBYZERO);
    printf("%g\n", 1 / zero); // mark: traps
}

static void compares(void) {
    const volatile double none = NAN;
    int less = 0;
    for (int round = 0; round < 3000000; ++round) {
        less += none < round;
    }
    printf("less %d\n", less);
}

static void smooth(void) {
    volatile double scratch[2000000];
    scratch[0] = me;
    printf("%g\n", scratch[0]);
}

static void inThread(void) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        smooth();
    }
}

static int descend(int depth) {
    return depth < 0 ? 0 : descend(depth + 1) + 1;
}

static void recurs(void) {
    descend(0);
}

static void hoards(void) {
    for (int at = 0; me == 1 && at < 1000; ++at) {
        memset(kept[at] = malloc(1 << 20), 1, 1 << 20);
        usleep(1000);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void killsItself(void) {
    raise(SIGKILL);
}

int main(int argc, char** argv) {
    if (strcmp(argv[1], "early") == 0) {
        overruns();
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    const struct {
        const char* name;
        void (*run)(void);
    } all[] = {{"overruns", overruns}, {"grows", grows},     {"crowds", crowds},
               {"handles", handles},   {"divides", divides}, {"blocks", blocks},
               {"twice", twice},       {"forks", forks},     {"traps", traps},
               {"compares", compares}, {"smooth", smooth},   {"inThread", inThread},
               {"recurs", recurs},     {"hoards", hoards},   {"killsItself", killsItself}};
    for (size_t at = 0; at < sizeof all / sizeof *all; ++at) {
        if (strcmp(argv[1], all[at].name) == 0) {
            all[at].run();
        }
    }
    return MPI_Finalize();
}
