/* Many kinds of MPI call. Each word among the arguments changes one thing, on rank 1. */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 5, N = 512 };

struct Particle {
    char kind;
    double position[2];
    int id;
};

static int rank, size, step;
static char** words;

static int given(const char* word) {
    for (char** next = words + 1; *next != NULL; ++next) {
        if (strcmp(*next, word) == 0) {
            return 1;
        }
    }
    return 0;
}

static int planted(const char* word) {
    return rank == 1 && step == 3 && given(word);
}

static void halo(double* u) {
    const int right = (rank + 1) % size, left = (rank + size - 1) % size;
    double* spare = malloc(2 * N * sizeof *spare); /* half of it is never set */
    MPI_Request requests[2];
    MPI_Status status;
    MPI_Comm world = MPI_COMM_WORLD;
    memcpy(spare, u, N * sizeof *u);
    spare[17] += planted("value") ? 0.125 : given("rounding") ? 1e-14 * step : 0;
    MPI_Irecv(u, N, MPI_DOUBLE, left, 5, MPI_COMM_WORLD, &requests[0]);
    const int count = planted("size") ? N - 1 : N, tag = planted("tag") ? 6 : 5;
    MPI_Isend(u + N, count, MPI_DOUBLE, right, tag, MPI_COMM_WORLD, &requests[1]);     /* mark: edge */
    MPI_Sendrecv_replace(spare, 2 * N, MPI_DOUBLE, right, 4, left, 4, world, &status); /* mark: halo */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < N; ++i) {
        u[i] = spare[i];
        spare[N + i] = getpid();
    }
    free(spare);
}

static void particles(void) {
    const int lengths[] = {1, 2, 1};
    const MPI_Aint places[] = {offsetof(struct Particle, kind), offsetof(struct Particle, position),
                               offsetof(struct Particle, id)};
    const MPI_Datatype types[] = {MPI_CHAR, MPI_DOUBLE, MPI_INT};
    struct Particle own[2], all[16];
    MPI_Datatype type;
    MPI_Request request;
    memset(own, getpid(), sizeof own); /* so that the holes differ */
    for (int i = 0; i < 2; ++i) {
        own[i].kind = 'p';
        own[i].position[0] = step;
        own[i].position[1] = 0.5;
        own[i].id = rank + (i == 1 && planted("struct") ? 40 : 0);
    }
    MPI_Type_create_struct(3, lengths, places, types, &type);
    MPI_Type_commit(&type);
    MPI_Iallgather(own, 2, type, all, 2, type, MPI_COMM_WORLD, &request); /* mark: struct */
    MPI_Type_free(&type);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Rank 0 hands out numbers in the order in which the others ask. "late" holds rank 1 back, and otherwise
 * rank 2. */
static void farm(void) {
    int number = 0;
    MPI_Status status;
    MPI_Request requests[8];
    for (int kind = 0; kind < 3; ++kind) {
        if (rank > 0) {
            usleep(rank == (given("late") ? 1 : 2) ? 20000 : 0);
            MPI_Sendrecv(NULL, 0, MPI_INT, 0, kind, &number, 1, MPI_INT, 0, 9, MPI_COMM_WORLD, &status);
            continue;
        }
        for (int other = 1; kind == 2 && other < size; ++other) {
            MPI_Irecv(NULL, 0, MPI_INT, other, kind, MPI_COMM_WORLD, &requests[other - 1]);
        }
        for (int other = 1; other < size; ++other) {
            int found = 0, index = 0;
            for (; kind == 1 && !found; ++number) {
                MPI_Iprobe(MPI_ANY_SOURCE, kind, MPI_COMM_WORLD, &found, &status);
            }
            kind == 2 ? MPI_Waitany(size - 1, requests, &index, &status)
                      : MPI_Recv(NULL, 0, MPI_INT, kind == 1 ? status.MPI_SOURCE : MPI_ANY_SOURCE, kind,
                                 MPI_COMM_WORLD, &status);
            ++number;
            MPI_Send(&number, 1, MPI_INT, status.MPI_SOURCE, 9, MPI_COMM_WORLD);
        }
    }
}

/* Rank 0 takes two messages with any tag. With "retag" only one comes, under another tag, and "parting" adds
 * a call on rank 0 too. */
static void anyTag(void) {
    int got[2] = {0, 0};
    MPI_Request requests[2];
    MPI_Status status;
    if (rank == 0) {
        MPI_Irecv(&got[0], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&got[1], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[1]);
        given("parting") ? MPI_Send(NULL, 0, MPI_INT, 1, 8, MPI_COMM_WORLD) : 0;
        MPI_Wait(&requests[0], &status);
        printf("got %d with tag %d\n", got[0], status.MPI_TAG);
        given("retag") ? MPI_Cancel(&requests[1]) : 0;
        MPI_Wait(&requests[1], &status);
    } else if (rank == 1) {
        given("parting") ? MPI_Recv(NULL, 0, MPI_INT, 0, 8, MPI_COMM_WORLD, &status) : 0;
        MPI_Send(&size, 1, MPI_INT, 0, given("retag") ? 21 : 20, MPI_COMM_WORLD);
        given("retag") ? 0 : MPI_Send(&size, 1, MPI_INT, 0, 20, MPI_COMM_WORLD);
    }
}

static void others(MPI_Win window, MPI_File file, MPI_Request* persistent, int* kept) {
    const int put = step + planted("put"), written = step + planted("write");
    MPI_Win_fence(0, window);
    MPI_Put(&put, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window); /* mark: put */
    MPI_Win_fence(0, window);
    MPI_File_write_at(file, 4 * rank, &written, 1, MPI_INT, MPI_STATUS_IGNORE); /* mark: write */
    *kept = step + planted("persistent");
    MPI_Startall(2, persistent); /* mark: persistent */
    MPI_Waitall(2, persistent, MPI_STATUSES_IGNORE);
}

/* An operation of its own stands for a library that sums in another order. */
static void addUp(void* in, void* sum, int* count, MPI_Datatype* type) {
    *(double*)sum += *(double*)in * (given("order") ? 1 + 1e-15 : 1);
}

int main(int argc, char** argv) {
    static double u[2 * N];
    int *exposed, kept[2];
    MPI_Win window;
    MPI_File file;
    MPI_Request persistent[2];
    MPI_Op op;
    words = argv;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Op_create(addUp, 1, &op);
    if (given("others")) {
        MPI_Win_allocate(4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
        MPI_File_open(MPI_COMM_WORLD, "drift.out", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
        MPI_Send_init(&kept[0], 1, MPI_INT, (rank + 1) % size, 7, MPI_COMM_WORLD, &persistent[0]);
        MPI_Recv_init(&kept[1], 1, MPI_INT, (rank + size - 1) % size, 7, MPI_COMM_WORLD, &persistent[1]);
    }
    for (int i = 0; i < 2 * N; ++i) {
        u[i] = 0.25;
    }
    for (step = 0; step < STEPS; ++step) {
        double clock[2] = {given("timer") ? MPI_Wtime() + getpid() : 0, step + planted("beside")};
        double share = (12.0 + (given("mass") && step == 3)) / size, total = 0;
        halo(u);
        particles();
        if (given("farm")) {
            farm();
        }
        if (given("others")) {
            others(window, file, persistent, kept);
        }
        if (planted("crash")) {
            abort();
        }
        MPI_Op extreme = planted("op") ? MPI_MIN : MPI_MAX;
        MPI_Allreduce(MPI_IN_PLACE, clock, 2, MPI_DOUBLE, extreme, MPI_COMM_WORLD); /* mark: clock */
        MPI_Allreduce(&share, &total, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);           /* mark: total */
    }
    if (given("anytag")) {
        anyTag();
    }
    if (given("others")) {
        MPI_File_close(&file);
        MPI_Win_free(&window);
    }
    MPI_Finalize();
    return 0;
}
