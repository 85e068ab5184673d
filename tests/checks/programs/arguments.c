// Arguments that are invalid by themselves, and handles.
#include "cases.h"

static int numbers[16];

static void receiveOne(void) {
    if (me == 1) {
        MPI_Recv(numbers, 16, MPI_INT, 0, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    }
}

CASE(count) {
    if (me == 0) {
        MPI_Send(numbers, wrong ? -1 : 0, MPI_INT, 1, 0, WORLD); // finds count: invalid-argument
    }
    receiveOne();
}

CASE(destination) {
    MPI_Send(numbers, 1, MPI_INT, wrong ? size : MPI_PROC_NULL, 0,
             WORLD); // finds destination: invalid-argument
}

CASE(source) {
    MPI_Status status;
    MPI_Recv(numbers, 1, MPI_INT, wrong ? -7 : MPI_PROC_NULL, 0, WORLD,
             &status); // finds source: invalid-argument
    EXPECT(status.MPI_SOURCE == MPI_PROC_NULL);
}

CASE(tag) {
    if (me == 0) {
        MPI_Send(numbers, 1, MPI_INT, 1, wrong ? MPI_ANY_TAG : 32767, WORLD); // finds tag: invalid-argument
    }
    receiveOne();
}

CASE(nullBuffer) {
    if (me == 0) {
        MPI_Send(NULL, wrong, MPI_INT, 1, 0, WORLD); // finds nullBuffer: invalid-argument
    }
    receiveOne();
}

CASE(nullComm) {
    MPI_Comm half;
    MPI_Comm_split(WORLD, me == 0 ? MPI_UNDEFINED : 0, 0, &half);
    if (wrong || half != MPI_COMM_NULL) {
        MPI_Barrier(half); // finds nullComm: invalid-argument
        MPI_Comm_free(&half);
    }
}

CASE(freedComm) {
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm stale = copy;
    MPI_Comm_free(&copy);               // names freedComm
    MPI_Barrier(wrong ? stale : WORLD); // finds freedComm: invalid-argument
}

CASE(uncommitted) {
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair); // names uncommitted
    if (!wrong) {
        MPI_Type_commit(&pair);
    }
    MPI_Bcast(numbers, 1, pair, 0, WORLD); // finds uncommitted: invalid-argument
    MPI_Type_free(&pair);
}

CASE(freedType) {
    MPI_Datatype pair;
    MPI_Datatype four;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_contiguous(2, pair, &four);
    MPI_Type_commit(&pair);
    MPI_Type_commit(&four);
    MPI_Datatype stale = pair;
    MPI_Type_free(&pair);                                  // names freedType
    MPI_Bcast(numbers, 1, wrong ? stale : four, 0, WORLD); // finds freedType: invalid-argument
    int blocks = 0;
    MPI_Aint none = 0;
    MPI_Type_get_contents(four, 1, 0, 1, &blocks, &none, &pair);
    MPI_Type_size(pair, &blocks);
    MPI_Type_free(&pair);
    MPI_Type_free(&four);
}

CASE(predefined) {
    MPI_Datatype type = MPI_INT;
    if (!wrong) {
        MPI_Type_dup(MPI_INT, &type);
        MPI_Bcast(numbers, 1, type, 0, WORLD);
    }
    MPI_Type_free(&type); // finds predefined: invalid-argument
}

CASE(blockLength) {
    const int lengths[] = {1, wrong ? -2 : 0};
    const int places[] = {0, 4};
    MPI_Datatype type;
    MPI_Type_indexed(2, lengths, places, MPI_INT, &type); // finds blockLength: invalid-argument
    MPI_Type_free(&type);
}

CASE(subarray) {
    const int whole[] = {4, 4};
    const int part[] = {2, 2};
    const int start[] = {0, wrong ? 3 : 2};
    MPI_Datatype type;
    MPI_Type_create_subarray(2, whole, part, start, MPI_ORDER_C, MPI_INT,
                             &type); // finds subarray: invalid-argument
    MPI_Type_free(&type);
}

CASE(operation) {
    double value = me;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, wrong ? MPI_BOR : MPI_MAX,
                  WORLD); // finds operation: invalid-argument
    EXPECT(value == size - 1);
}

CASE(location) {
    struct {
        double value;
        int rank;
    } best = {me, me};
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, wrong ? MPI_DOUBLE : MPI_DOUBLE_INT, MPI_MAXLOC,
                  WORLD); // finds location: invalid-argument
    EXPECT(best.rank == size - 1);
}

CASE(replace) {
    MPI_Allreduce(MPI_IN_PLACE, numbers, 1, MPI_INT, wrong ? MPI_REPLACE : MPI_LOR,
                  WORLD); // finds replace: invalid-argument
}

CASE(root) {
    MPI_Bcast(numbers, 1, MPI_INT, size - 1 + wrong, WORLD); // finds root: invalid-argument
}

CASE(inPlace) {
    MPI_Reduce(me == 0 || wrong ? MPI_IN_PLACE : numbers, numbers, 1, MPI_INT, MPI_SUM, 0,
               WORLD); // finds inPlace: invalid-argument
}

CASE(colour) {
    MPI_Comm part;
    MPI_Comm_split(WORLD, wrong ? -5 : 5, 0, &part); // finds colour: invalid-argument
    MPI_Comm_free(&part);
}

CASE(grid) {
    const int extent = size + wrong;
    const int periodic = 0;
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 1, &extent, &periodic, 0, &grid); // finds grid: invalid-argument
    MPI_Comm_free(&grid);
}

CASE(subgroup) {
    const int ranks[] = {0, wrong ? 0 : 1};
    MPI_Group all;
    MPI_Group again;
    MPI_Group two;
    MPI_Comm_group(WORLD, &all);
    MPI_Comm_group(WORLD, &again);
    MPI_Group_free(&again);
    MPI_Group_incl(all, 2, ranks, &two); // finds subgroup: invalid-argument
    MPI_Group_free(&two);
    MPI_Group_free(&all);
}

static void addNothing(void* from, void* to, int* count, MPI_Datatype* type) {
    (void)from, (void)to, (void)count, (void)type;
}

CASE(leakedComm) {
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy); // finds leakedComm: handle-leak warning
    if (!wrong) {
        MPI_Comm_free(&copy);
    }
}

CASE(leakedType) {
    MPI_Datatype type;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type); // finds leakedType: handle-leak warning
    if (!wrong) {
        MPI_Type_free(&type);
    }
}

CASE(leakedGroup) {
    MPI_Group group;
    MPI_Comm_group(WORLD, &group); // finds leakedGroup: handle-leak warning
    if (!wrong) {
        MPI_Group_free(&group);
    }
}

CASE(leakedOperation) {
    MPI_Op operation;
    MPI_Op_create(addNothing, 1, &operation); // finds leakedOperation: handle-leak warning
    if (!wrong) {
        MPI_Op_free(&operation);
    }
}

static void afterTheEnd(void) {
    MPI_Barrier(WORLD); // finds late: invalid-argument
}

CASE(late) {
    if (wrong) {
        atexit(afterTheEnd);
    }
}

CASE(shiftsOutside) {
    const int periodic = 0;
    int ends[2];
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, &size, &periodic, 0, &line);
    MPI_Cart_shift(line, wrong, 1, &ends[0], &ends[1]); // finds shiftsOutside: invalid-argument
    MPI_Comm_free(&line);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
