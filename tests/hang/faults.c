/* faults NAME: a job that hangs, or only seems to. The slow ones go on once the file "go" exists. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { LARGE = 1 << 20, MANY = 20000 };

static int me, size, next, previous, value, big[LARGE];
static MPI_Request requests[MANY];

static void compute(void) {
    printf("computing\n");
    while (access("go", F_OK) != 0) {
        usleep(10000);
    }
}

static void receives(void) {
    MPI_Recv(&value, 1, MPI_INT, previous, 0, WORLD, IGNORE); /* mark: receives */
}

static void sends(void) {
    MPI_Send(big, LARGE, MPI_INT, next, 0, WORLD); /* mark: sends */
}

static void tag(void) {
    if (me == 0) {
        MPI_Send(&value, 1, MPI_INT, 1, 7, WORLD); /* mark: tag-send */
    } else {
        MPI_Recv(&value, 1, MPI_INT, 0, 8, WORLD, IGNORE); /* mark: tag-receive */
    }
}

/* The ranks of "reversed" run against the world's. */
static void communicator(void) {
    MPI_Comm reversed;
    MPI_Comm_split(WORLD, 0, -me, &reversed);
    MPI_Comm_set_name(reversed, "reversed");
    if (me == 0) {
        MPI_Send(&value, 1, MPI_INT, 1, 0, WORLD);
    } else {
        MPI_Recv_init(&value, 1, MPI_INT, size - 1, 0, reversed, requests); /* mark: persistent */
        MPI_Start(requests);
        MPI_Wait(requests, IGNORE);
    }
}

static void collectives(void) {
    if (me == 0) {
        MPI_Barrier(WORLD); /* mark: barrier */
    } else {
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD); /* mark: allreduce */
    }
}

/* Each is its own root, so each gets through, and the mistake lies far back by the end. */
static void roots(void) {
    MPI_Bcast(&value, 1, MPI_INT, me, WORLD); /* mark: roots */
    for (int step = 0; step < 100; ++step) {
        MPI_Barrier(WORLD);
    }
}

static void file(void) {
    MPI_File shared;
    MPI_File_open(WORLD, "data.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &shared);
    if (me == 0) {
        MPI_File_set_size(shared, 64); /* mark: file */
    }
    MPI_Barrier(WORLD);
}

static void fence(void) {
    MPI_Win window;
    MPI_Win_create(big, 64, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (me == 0) {
        MPI_Win_fence(0, window); /* mark: fence */
    }
    receives();
}

static void largeCounts(void) {
#if MPI_VERSION >= 4
    MPI_Isend_c(big, LARGE, MPI_INT, next, 1, WORLD, requests); /* mark: large-send */
    MPI_Ibarrier(WORLD, requests + 1);
    MPI_Recv_c(&value, 1, MPI_INT, previous, 2, WORLD, IGNORE);
#endif
}

static void slow(void) {
    if (me == 0) {
        compute(); /* mark: compute */
        MPI_Send(&value, 1, MPI_INT, 1, 0, WORLD);
    } else if (me == 1) {
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
    }
    MPI_Barrier(WORLD);
}

static void polls(void) {
    int done = 0;
    if (me == 0) {
        MPI_Irecv(&value, 1, MPI_INT, 1, 5, WORLD, requests); /* mark: polled */
        printf("computing\n");
        while (access("go", F_OK) != 0) {
            MPI_Test(requests, &done, IGNORE);
        }
        MPI_Send(big, 1, MPI_INT, 1, 0, WORLD);
        MPI_Wait(requests, IGNORE);
    } else {
        receives();
        MPI_Send(&value, 1, MPI_INT, 0, 5, WORLD);
    }
}

static void* sendLater(void* unused) {
    compute();
    MPI_Send(big, 1, MPI_INT, next, 0, WORLD);
    return unused;
}

static void threads(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sendLater, NULL);
    receives();
    pthread_join(thread, NULL);
}

static int sendAtFinalize(MPI_Comm comm, int key, void* attribute, void* extra) {
    sendLater(NULL);
    return MPI_SUCCESS;
}

static void callback(void) {
    int key;
    if (me == 0) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sendAtFinalize, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    } else {
        receives();
    }
}

static void overflow(void) {
    for (int index = 0; index < MANY; ++index) {
        MPI_Recv_init(big + index, 1, MPI_INT, previous, 1, WORLD, requests + index);
    }
    printf("computing\n");
    receives();
}

int main(int argc, char** argv) {
    static const struct {
        const char* name;
        void (*run)(void);
    } cases[] = {{"receives", receives},
                 {"sends", sends},
                 {"tag", tag},
                 {"communicator", communicator},
                 {"collectives", collectives},
                 {"roots", roots},
                 {"file", file},
                 {"fence", fence},
                 {"large", largeCounts},
                 {"slow", slow},
                 {"polls", polls},
                 {"threads", threads},
                 {"callback", callback},
                 {"overflow", overflow},
                 {"multiple", receives}};
    const int multiple = strcmp(argv[1], "threads") == 0 || strcmp(argv[1], "multiple") == 0;
    MPI_Init_thread(&argc, &argv, multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &value);
    MPI_Comm_rank(WORLD, &me);
    MPI_Comm_size(WORLD, &size);
    next = (me + 1) % size;
    previous = (me + size - 1) % size;
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index) {
        if (strcmp(argv[1], cases[index].name) == 0) {
            cases[index].run();
        }
    }
    MPI_Finalize(); /* mark: finalize */
    return 0;
}
