/* mistakes NAME: a job that hangs or fails in that way. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void meshClose(void);
void meshFinalize(void);

static int rank;
static int cells[64];

static void awaitFile(const char* name) {
    puts("waiting");
    while (access(name, F_OK) != 0) {
        usleep(10000);
    }
}

static void cycle(void) {
    if (rank >= 2) {
        MPI_Recv(cells, 1, MPI_INT, 5 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* mark: cycle */
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static MPI_Win makeWindow(void) {
    int* memory = NULL;
    MPI_Win window;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, (void*)&memory, &window);
    return window;
}

static void takeLock(int givenUp) {
    MPI_Win window = makeWindow();
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window); /* mark: holds */
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window); /* mark: wants */
        MPI_Get(cells, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_unlock(0, window);
    } else if (givenUp) {
        awaitFile("go");
        MPI_Win_unlock(0, window);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_free(&window);
}

static void keepLock(void) {
    takeLock(0);
}

static void lendLock(void) {
    takeLock(1);
}

static void epoch(void) {
    MPI_Win window = makeWindow();
    MPI_Group world;
    MPI_Group other;
    const int peer = 1 - rank;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &peer, &other);
    MPI_Win_post(other, 0, window);
    MPI_Win_wait(window); /* mark: epoch */
}

static void counts(void) {
    const int count = rank == 0 ? 3 : 0;
    MPI_Allreduce(MPI_IN_PLACE, cells, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* mark: counts */
}

static void* synchronise(void* nothing) {
    MPI_Barrier(MPI_COMM_WORLD); /* mark: second */
    return nothing;
}

static void twoThreads(void) {
    pthread_t thread;
    if (rank == 0) {
        pthread_create(&thread, NULL, synchronise, NULL);
        synchronise(NULL);
    }
    awaitFile("never");
}

static void persistent(void) {
#if MPI_VERSION >= 4
    MPI_Request request;
    MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int turn = 0; turn < 3 - rank; ++turn) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* mark: persistent */
    }
    MPI_Recv(cells, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#endif
}

/* MPI_Reduce_local is not recorded, and with this operation it never returns. */
static void unrecorded(void) {
    MPI_Op operation;
    MPI_Op_create((MPI_User_function*)(void (*)(void))pause, 1, &operation);
    MPI_Reduce_local(cells, cells + 1, 1, MPI_INT, operation); /* mark: unrecorded */
}

static void polling(void) {
    for (int found = 0; !found;) {
        MPI_Iprobe(1 - rank, 4, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE); /* mark: polling */
    }
}

static void pollWindow(void) {
    MPI_Win window = makeWindow();
    MPI_Win_lock_all(0, window);
    while (MPI_Win_flush(0, window) == MPI_SUCCESS) { /* mark: flush */
    }
}

static void finalizeEarly(void) {
    if (rank == 0) {
        meshFinalize(); /* mark: finalize */
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void library(void) {
    if (rank == 0) {
        meshClose(); /* mark: library */
    }
    MPI_Recv(cells, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void truncated(void) {
    if (rank == 0) {
        MPI_Send(cells, 5, MPI_INT, 1, 9, MPI_COMM_WORLD);
        MPI_Send(cells, 30, MPI_INT, 1, 9, MPI_COMM_WORLD); /* mark: long */
        MPI_Send(cells, 2, MPI_INT, 1, 9, MPI_COMM_WORLD);
    }
    for (int turn = 0; turn < 3 && rank == 1; ++turn) {
        MPI_Recv(cells, 20, MPI_INT, MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* mark: short */
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void shortBroadcast(void) {
    MPI_Bcast(cells, rank == 0 ? 50 : 10, MPI_INT, 0, MPI_COMM_WORLD); /* mark: broadcast */
    MPI_Barrier(MPI_COMM_WORLD);
}

static void earlyExit(void) {
    if (rank == 1) {
        exit(0); /* mark: early */
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

/* Every rank fills its table of channels, which makes the samples of a node large. */
static void manyTags(void) {
    for (int tag = 0; tag < 32000; ++tag) {
        MPI_Sendrecv(cells, 0, MPI_INT, rank, tag, cells, 0, MPI_INT, rank, tag, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
    MPI_Recv(cells, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// NOLINTBEGIN(bugprone-signal-handler): as programs' handlers do.
static void giveUp(int signal) {
    (void)signal;
    exit(3);
}

static void abortJob(int signal) {
    MPI_Abort(MPI_COMM_WORLD, signal);
}

static void passOn(int number) {
    signal(number, SIG_DFL);
}

static void mendNothing(int signal) {
    cells[0] = signal; /* mark: handler */
}
// NOLINTEND(bugprone-signal-handler)

static void fault(void (*handler)(int)) {
    int* volatile nowhere = NULL;
    signal(SIGSEGV, handler);
    *nowhere = 1; /* mark: fault */
}

static void handlerExits(void) {
    fault(giveUp);
}

static void handlerAborts(void) {
    fault(abortJob);
}

static void handlerResets(void) {
    fault(passOn);
}

static void handlerReturns(void) {
    fault(mendNothing);
}

/* The kernel takes a while to free this, and the process can no longer be written to meanwhile. */
static void heavy(void) {
    const size_t size = 300 << 20;
    memset(malloc(size), 1, size);
    usleep(100000 * (useconds_t)rank);
}

static void slow(void) {
    if (rank == 0) {
        awaitFile("go");
    }
    MPI_Barrier(MPI_COMM_WORLD); /* mark: slow */
    printf("went on\n");
}

int main(int argc, char** argv) {
    const struct {
        const char* name;
        void (*run)(void);
    } mistakes[] = {{"cycle", cycle},
                    {"keepLock", keepLock},
                    {"lendLock", lendLock},
                    {"epoch", epoch},
                    {"counts", counts},
                    {"twoThreads", twoThreads},
                    {"persistent", persistent},
                    {"unrecorded", unrecorded},
                    {"polling", polling},
                    {"library", library},
                    {"finalizeEarly", finalizeEarly},
                    {"truncated", truncated},
                    {"manyTags", manyTags},
                    {"handlerExits", handlerExits},
                    {"handlerAborts", handlerAborts},
                    {"handlerResets", handlerResets},
                    {"handlerReturns", handlerReturns},
                    {"pollWindow", pollWindow},
                    {"shortBroadcast", shortBroadcast},
                    {"earlyExit", earlyExit},
                    {"heavy", heavy},
                    {"slow", slow}};
    int level = strcmp(argv[1], "twoThreads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; ++i) {
        if (strcmp(argv[1], mistakes[i].name) == 0) {
            mistakes[i].run();
        }
    }
    if (strcmp(argv[1], "return3") == 0) {
        return 3; /* mark: return3 */
    }
    if (strcmp(argv[1], "return4") == 0) {
        return 4; /* mark: first4 */
    }
    if (argc > 9) {
        return 4; /* mark: second4 */
    }
    MPI_Finalize();
    return 0;
}
