// The memory behind a buffer, and who owns it.
#include "cases.h"

static int numbers[16];

static void sendAround(const void* buffer, int count, MPI_Datatype type, MPI_Request* request) {
    MPI_Isend(buffer, count, type, (me + 1) % size, 0, WORLD,
              request); // names written, names holes, names freed
}

static void receiveAround(int count) {
    static int room[100000];
    MPI_Recv(room, count, MPI_INT, (me + size - 1) % size, 0, WORLD, MPI_STATUS_IGNORE);
}

CASE(heap) {
    int* values = calloc(3, sizeof(int));
    MPI_Bcast(values, 3 + wrong, MPI_INT, 0, WORLD); // finds heap: buffer-size
    free(values);
}

CASE(heapInside) {
    double* values = calloc(100, sizeof(double));
    MPI_Bcast(values + 90, 10 + wrong, MPI_DOUBLE, 0, WORLD); // finds heapInside: buffer-size
    free(values);
}

CASE(stack) {
    int values[size];
    MPI_Allgather(numbers, 1 + wrong, MPI_INT, values, 1 + wrong, MPI_INT, WORLD); // finds stack: buffer-size
}

CASE(global) {
    MPI_Bcast(&numbers[8], 8 + wrong, MPI_INT, 0, WORLD); // finds global: buffer-size
}

static void share(void* buffer, int count) {
    MPI_Bcast(buffer, count, MPI_INT, 0, WORLD); // finds caller: buffer-size
}

CASE(caller) {
    struct {
        int first;
        int second;
    } pair = {1, 2};
    share(&pair.first, 2 + wrong);
}

CASE(strided) {
    int matrix[4][4] = {{0}};
    MPI_Datatype column;
    MPI_Type_vector(4, 1, 4, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Bcast(&matrix[wrong][3], 1, column, 0, WORLD); // finds strided: buffer-size
    MPI_Type_free(&column);
}

CASE(declared) {
    float value = 1;
    MPI_Bcast(&value, 1, wrong ? MPI_INT : MPI_FLOAT, 0, WORLD); // finds declared: type-mismatch
}

CASE(pointed) {
    double* values = calloc(8, sizeof(double));
    MPI_Bcast(values, 8, wrong ? MPI_FLOAT : MPI_DOUBLE, 0, WORLD); // finds pointed: type-mismatch
    free(values);
}

CASE(sign) {
    unsigned value = 1;
    MPI_Bcast(&value, 1, wrong ? MPI_INT : MPI_UNSIGNED, 0, WORLD); // finds sign: type-mismatch warning
}

CASE(written) {
    MPI_Request request;
    sendAround(numbers, 4, MPI_INT, &request);
    numbers[wrong ? 3 : 4] += 1;
    receiveAround(4);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // finds written: buffer-in-use
}

// It is too large to be buffered, and its datatype is freed while it is under way.
CASE(holes) {
    static int large[200000];
    MPI_Request request;
    MPI_Datatype everyOther;
    MPI_Type_vector(100000, 1, 2, MPI_INT, &everyOther);
    MPI_Type_commit(&everyOther);
    sendAround(large, 1, everyOther, &request);
    MPI_Type_free(&everyOther);
    large[wrong ? 500 : 501] += 1;
    receiveAround(100000);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // finds holes: buffer-in-use
}

CASE(freed) {
    MPI_Request request;
    int* values = calloc(4, sizeof(int));
    sendAround(values, 4, MPI_INT, &request);
    receiveAround(4);
    if (!wrong) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    free(values); // finds freed: buffer-in-use
}

static void sendLocal(MPI_Request* request) {
    static int lasting;
    int local = 0;
    MPI_Isend(wrong ? &local : &lasting, 1, MPI_INT, (me + 1) % size, 0, WORLD, request); // names returned
}

CASE(returned) {
    MPI_Request request;
    sendLocal(&request);
    receiveAround(1);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // finds returned: buffer-in-use
}

CASE(twoReceives) {
    MPI_Request requests[2];
    MPI_Irecv(numbers, 4, MPI_INT, me, 0, WORLD, requests); // names twoReceives
    MPI_Irecv(numbers + 4 - wrong, 4, MPI_INT, me, 0, WORLD,
              requests + 1); // finds twoReceives: buffer-overlap
    MPI_Send(numbers + 8, 4, MPI_INT, me, 0, WORLD);
    MPI_Send(numbers + 8, 4, MPI_INT, me, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

CASE(interleaved) {
    MPI_Request request;
    MPI_Datatype column;
    MPI_Type_vector(3, 1, 4, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Irecv(numbers, 1, column, me, 0, WORLD, &request); // names interleaved
    MPI_Request sent;
    MPI_Isend(numbers + (wrong ? 4 : 1), 1, column, me, 0, WORLD, &sent); // finds interleaved: buffer-overlap
    MPI_Wait(&sent, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&column);
}

CASE(swapped) {
    MPI_Request request;
    MPI_Irecv(numbers, 1, MPI_INT, (me + size - 1) % size, 0, WORLD, &request);
    MPI_Send(numbers + !wrong, 1, MPI_INT, (me + 1) % size, 0, WORLD); // names swapped
    MPI_Wait(&request, MPI_STATUS_IGNORE);                             // finds swapped: buffer-overlap
}

// The answer cannot come before the question has left.
CASE(answered) {
    MPI_Request request;
    if (me == 0) {
        MPI_Irecv(numbers, 1, MPI_INT, 1, 0, WORLD, &request); // names answered
        numbers[0] += wrong;
        MPI_Send(numbers + !wrong, 1, MPI_INT, 1, 0, WORLD); // finds answered: buffer-overlap warning
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (me == 1) {
        MPI_Recv(numbers, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&size, 1, MPI_INT, 0, 0, WORLD);
    }
}

CASE(exchange) {
    MPI_Sendrecv(numbers, 4, MPI_INT, me, 0, numbers + 4 - wrong, 4, MPI_INT, me, 0, WORLD,
                 MPI_STATUS_IGNORE); // finds exchange: buffer-overlap
}

CASE(aliased) {
    MPI_Allreduce(wrong ? numbers + 1 : MPI_IN_PLACE, numbers, 2, MPI_INT, MPI_SUM,
                  WORLD); // finds aliased: buffer-overlap
}

CASE(folded) {
    MPI_Datatype twice;
    MPI_Type_vector(2, 2, 1, MPI_INT, &twice);
    MPI_Type_commit(&twice);
    MPI_Bcast(numbers, me == 0 || wrong ? 1 : 4, me == 0 || wrong ? twice : MPI_INT, 0,
              WORLD); // finds folded: buffer-overlap
    MPI_Type_free(&twice);
}

CASE(reduced) {
    MPI_Request request;
    MPI_Iallreduce(numbers, numbers + 1, 1, MPI_INT, MPI_SUM, WORLD, &request); // names reduced
    numbers[wrong ? 0 : 2] += 1;
    MPI_Wait(&request, MPI_STATUS_IGNORE); // finds reduced: buffer-in-use
}

CASE(writesIncoming) {
    int value = 0;
    MPI_Request request;
    if (me == 0) {
        MPI_Send(&value, 1, MPI_INT, 1, 0, WORLD);
    } else if (me == 1) {
        MPI_Irecv(&value, 1, MPI_INT, 0, 0, WORLD, &request); // names writesIncoming
        value += wrong;
        MPI_Wait(&request, MPI_STATUS_IGNORE); // finds writesIncoming: buffer-in-use
    }
}

CASE(passesPointer) {
    double value = 1;
    double* pointer = &value;
    MPI_Bcast(wrong ? (void*)&pointer : pointer, 1, MPI_DOUBLE, 0,
              WORLD); // finds passesPointer: type-mismatch
}

CASE(fewStatuses) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status* statuses = malloc((size_t)(2 - wrong) * sizeof *statuses);
    MPI_Waitall(2, requests, statuses); // finds fewStatuses: buffer-size
    free(statuses);
}

CASE(attachesLittle) {
    char room[1000];
    void* back = NULL;
    int bytes = 0;
    MPI_Buffer_attach(room, 1000 + 1000 * wrong); // finds attachesLittle: buffer-size
    MPI_Buffer_detach(&back, &bytes);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
