/* Passes a token round a ring three times. An argument adds one kind of behaviour. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int offset = 0;
int wide[1000];
volatile int released = 0;

static int square(int n) {
    int result = n * n; /* mark: square */
    return result;      /* mark: squared */
}

static int pass(int token, int me, int count) {
    int got = 0; /* mark: pass */
    int next = (me + 1) % count;
    int last = (me + count - 1) % count;
    MPI_Sendrecv(&token, 1, MPI_INT, next, 0, &got, 1, MPI_INT, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return got; /* mark: passed */
}

static void idle(void) {
    usleep(1000); /* mark: idle */
}

static void misbehave(const char* how, int me) {
    if (strcmp(how, "forever") == 0) {
        puts("looping");
        fflush(stdout);
        while (!released) {
            idle();
        }
    } else if (strcmp(how, "crash") == 0 && me == 1) {
        volatile int* nowhere = NULL;
        *nowhere = 1; /* mark: crash */
    } else if (strcmp(how, "talk") == 0) {
        printf("out %d\n", me);
        fprintf(stderr, "err %d\n", me);
    } else if (strcmp(how, "read") == 0 && me == 0) {
        int bytes = 0;
        while (getchar() != EOF) {
            ++bytes;
        }
        printf("read %d bytes\n", bytes);
    } else if (strcmp(how, "flood") == 0) {
        for (int line = 0; line < 20000; ++line) {
            printf("rank %d line %d\n", me, line);
        }
    }
}

int main(int argc, char** argv) {
    const char* how = argc > 1 ? argv[1] : ""; /* mark: main */
    if (strcmp(how, "early") == 0) {
        fputs("cannot open the input\n", stderr);
        return 7;
    }
    MPI_Init(&argc, &argv);
    int me = -1; /* mark: start */
    int count = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    offset = 100 * me;
    wide[999] = me;
    for (int i = 0; i < 999; ++i) {
        wide[i] = i;
    }
    int token = me; /* mark: ready */
    for (int lap = 0; lap < 3; ++lap) {
        token = pass(token, me, count); /* mark: lap */
        token += square(lap);           /* mark: add */
    }
    misbehave(how, me);          /* mark: after-laps */
    MPI_Barrier(MPI_COMM_WORLD); /* mark: barrier */
    if (me == 0) {               /* mark: after-barrier */
        printf("token %d\n", token);
    }
    MPI_Finalize(); /* mark: finalize */
    return strcmp(how, "exit") == 0 && me == 1 ? 10 : 0;
}
