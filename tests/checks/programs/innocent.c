// Correct code that a check could take for a mistake.
#include "cases.h"

static int numbers[16];
static int right;
static int left;

CASE(neighbours) {
    right = (me + 1) % size;
    left = (me + size - 1) % size;
}

CASE(bytes) {
    double sent[2] = {1.5, me};
    double got[2];
    MPI_Sendrecv(sent, sizeof sent, MPI_BYTE, right, 0, got, 2, MPI_DOUBLE, left, 0, WORLD,
                 MPI_STATUS_IGNORE);
    EXPECT(got[1] == left);
    MPI_Bcast(sent, me == 0 ? 2 : (int)sizeof sent, me == 0 ? MPI_DOUBLE : MPI_BYTE, 0, WORLD);
}

CASE(packed) {
    char room[64];
    int position = 0;
    MPI_Pack(&me, 1, MPI_INT, room, sizeof room, &position, WORLD);
    MPI_Sendrecv(room, position, MPI_PACKED, right, 0, numbers, 4, MPI_INT, left, 0, WORLD,
                 MPI_STATUS_IGNORE);
    EXPECT(numbers[0] == left);
}

CASE(bottom) {
    int count = me;
    double weight = me;
    const int ones[] = {1, 1};
    const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE};
    MPI_Aint places[2];
    MPI_Datatype absolute;
    MPI_Datatype relative;
    MPI_Get_address(&count, places);
    MPI_Get_address(&weight, places + 1);
    MPI_Type_create_struct(2, ones, places, types, &absolute);
    places[1] -= places[0];
    places[0] = 0;
    MPI_Type_create_struct(2, ones, places, types, &relative);
    MPI_Type_commit(&absolute);
    MPI_Type_commit(&relative);
    if (me == 0) {
        MPI_Send(MPI_BOTTOM, 1, absolute, 1, 0, WORLD);
    } else if (me == 1) {
        MPI_Recv(&count, 1, relative, 0, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT(count == 0 && weight == 0);
    }
    MPI_Type_free(&absolute);
    MPI_Type_free(&relative);
}

CASE(unions) {
    union {
        long whole;
        double real;
    } either = {0};
    double _Complex number = 0;
    void* raw = calloc(4, sizeof(double));
    MPI_Bcast(&either, 1, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(&number, 2, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(raw, 4, MPI_DOUBLE, 0, WORLD);
    free(raw);
}

CASE(cancels) {
    MPI_Request cancelled;
    MPI_Request request;
    MPI_Status status;
    int flag = 0;
    double real = 0;
    MPI_Irecv(&real, 1, MPI_DOUBLE, left, 0, WORLD, &cancelled);
    MPI_Cancel(&cancelled);
    MPI_Barrier(WORLD);
    MPI_Irecv(numbers, 2, MPI_INT, left, 0, WORLD, &request);
    MPI_Send(numbers + 2, 2, MPI_INT, right, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Wait(&cancelled, &status);
    MPI_Test_cancelled(&status, &flag);
    EXPECT(flag);
}

// A buffered send completes before its receive is posted, whichever call asks.
CASE(everyCompletion) {
    for (int way = 0; way < 6; ++way) {
        MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
        int done = 0;
        int indices[2];
        int sent = way;
        MPI_Isend(&sent, 1, MPI_INT, right, way, WORLD, requests + 1);
        while (done == 0) {
            way == 0   ? MPI_Test(requests + 1, &done, MPI_STATUS_IGNORE)
            : way == 1 ? MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE)
            : way == 2 ? MPI_Testany(2, requests, indices, &done, MPI_STATUS_IGNORE)
            : way == 3 ? MPI_Waitsome(2, requests, &done, indices, MPI_STATUSES_IGNORE)
            : way == 4 ? MPI_Waitany(2, requests, &done, MPI_STATUS_IGNORE)
                       : MPI_Request_get_status(requests[1], &done, MPI_STATUS_IGNORE);
        }
        sent = -1;
        MPI_Recv(numbers, 1, MPI_INT, left, way, WORLD, MPI_STATUS_IGNORE);
        EXPECT(numbers[0] == way);
        MPI_Wait(requests + 1, MPI_STATUS_IGNORE);
    }
}

CASE(copiedRequests) {
    MPI_Request kept[6];
    for (int index = 0; index < 6; ++index) {
        MPI_Request request;
        index % 2 == 0
            ? MPI_Irecv(numbers + index, 1, MPI_INT, index == 4 ? MPI_PROC_NULL : left, 0, WORLD, &request)
            : MPI_Isend(&me, 1, MPI_INT, index == 5 ? MPI_PROC_NULL : right, 0, WORLD, &request);
        kept[index] = request;
    }
    for (int index = 5; index >= 0; --index) {
        MPI_Wait(kept + index, MPI_STATUS_IGNORE);
    }
}

CASE(ready) {
    MPI_Request request;
    MPI_Irecv(numbers, 1, MPI_INT, left, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Rsend(&me, 1, MPI_INT, right, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(returnedErrors) {
    MPI_Comm copy;
    MPI_Errhandler handler;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_get_errhandler(copy, &handler);
    EXPECT(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
    EXPECT(MPI_Send(numbers, 1, MPI_INT, size, 0, copy) != MPI_SUCCESS);
    EXPECT(MPI_Send(numbers, -1, MPI_INT, right, 0, copy) != MPI_SUCCESS);
    EXPECT(MPI_Bcast(numbers, 1, MPI_INT, size, copy) != MPI_SUCCESS);
    if (me == 0) {
        MPI_Send(numbers, 8, MPI_INT, 1, 1, copy);
    } else if (me == 1) {
        EXPECT(MPI_Recv(numbers, 4, MPI_INT, 0, 1, copy, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    }
    MPI_Sendrecv_replace(numbers, 2, MPI_INT, right, 0, left, 0, copy, MPI_STATUS_IGNORE);
    MPI_Comm_free(&copy);
}

// They are started in one order and completed in the other, on communicators with the same members.
CASE(twoCommunicators) {
    MPI_Comm first;
    MPI_Comm second;
    MPI_Request requests[2];
    double real = 0;
    MPI_Comm_dup(WORLD, &first);
    MPI_Comm_idup(first, &second, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    for (int turn = 0; turn < 2; ++turn) {
        (turn + me) % 2 == 0 ? MPI_Ibcast(numbers, 1, MPI_INT, 0, first, requests)
                             : MPI_Ibcast(&real, 1, MPI_DOUBLE, 1, second, requests + 1);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Isend(&me, 1, MPI_INT, right, 0, first, requests);
    MPI_Sendrecv_replace(&real, 1, MPI_DOUBLE, right, 0, left, 0, second, MPI_STATUS_IGNORE);
    MPI_Recv(numbers, 1, MPI_INT, left, 0, first, MPI_STATUS_IGNORE);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
}

static int freeAtTheEnd(MPI_Comm self, int key, void* comm, void* extra) {
    (void)self, (void)key, (void)extra;
    MPI_Sendrecv_replace(numbers, 1, MPI_INT, right, 0, left, 0, *(MPI_Comm*)comm, MPI_STATUS_IGNORE);
    return MPI_Comm_free(comm);
}

CASE(callback) {
    static MPI_Comm copy;
    int key = 0;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, freeAtTheEnd, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &copy);
}

CASE(files) {
    MPI_File file;
    MPI_Request request;
    MPI_Datatype spread;
    MPI_Type_vector(4, 1, size, MPI_INT, &spread);
    MPI_Type_commit(&spread);
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    MPI_File_set_view(file, me * (MPI_Offset)sizeof(int), MPI_INT, spread, "native", MPI_INFO_NULL);
    numbers[3] = me + 7;
    MPI_File_write_all(file, numbers, 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iread_at(file, 3, numbers, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(numbers[0] == me + 7);
    MPI_File_close(&file);
    MPI_Type_free(&spread);
}

CASE(cancelsTooLate) {
    int cancelled = 0;
    int value = 5;
    if (me == 0) {
        MPI_Request request;
        MPI_Status status;
        MPI_Isend(&value, 1, MPI_INT, 1, 71, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
    }
    MPI_Bcast(&cancelled, 1, MPI_INT, 0, WORLD);
    if (me == 1 && !cancelled) {
        MPI_Recv(&value, 1, MPI_INT, 0, 71, WORLD, MPI_STATUS_IGNORE);
    }
}

// Open MPI gives both operations one handle.
CASE(sharesHandleWithCollective) {
    MPI_Request barrier;
    MPI_Request send;
    MPI_Ibarrier(MPI_COMM_SELF, &barrier);
    MPI_Isend(&me, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &send);
    MPI_Wait(&barrier, MPI_STATUS_IGNORE);
    MPI_Request_free(&send);
}

// The first message is the smaller, so it has gone once the second has.
CASE(testsTheLaterSend) {
    const int next = (me + 1) % size;
    double values[2] = {0};
    int index = 0;
    int done = 0;
    MPI_Request first;
    MPI_Request second;
    MPI_Isend(&me, 1, MPI_INT, next, 72, WORLD, &first);
    MPI_Isend(&values[0], 1, MPI_DOUBLE, next, 73, WORLD, &second);
    MPI_Test(&second, &done, MPI_STATUS_IGNORE);
    if (done) {
        MPI_Wait(&first, MPI_STATUS_IGNORE);
    }
    MPI_Recv(&index, 1, MPI_INT, (me + size - 1) % size, 72, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&values[1], 1, MPI_DOUBLE, (me + size - 1) % size, 73, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&first, MPI_STATUS_IGNORE);
    MPI_Wait(&second, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
