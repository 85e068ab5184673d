// What the members of a collective must agree on. The odd one is rank 2 of 3.
#include "cases.h"

#define ODD (wrong && me == 2)

static int in[64];
static int out[64];
static const int places[] = {0, 8, 16};

CASE(call) {
    if (ODD) {
        MPI_Barrier(WORLD); // finds call: collective-mismatch
    } else {
        MPI_Bcast(out, 1, MPI_INT, 0, WORLD); // names call
    }
}

CASE(skipped) {
    if (!wrong || me == 2) {
        MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, 0, WORLD); // finds skipped: collective-mismatch
    }
}

CASE(blocking) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (!ODD) {
        MPI_Ibarrier(WORLD, &request); // names blocking
    } else {
        MPI_Barrier(WORLD); // finds blocking: collective-mismatch
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(root) {
    MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, ODD ? 1 : 0, WORLD); // finds root: collective-mismatch
}

CASE(operation) {
    MPI_Allreduce(in, out, 1, MPI_INT, ODD ? MPI_MAX : MPI_SUM,
                  WORLD); // finds operation: collective-mismatch
}

CASE(count) {
    MPI_Scan(in, out, ODD ? 2 : 4, MPI_INT, MPI_SUM, WORLD); // finds count: collective-mismatch
    MPI_Exscan(in, out, 4, MPI_INT, MPI_SUM, WORLD);
}

CASE(type) {
    float reals[4] = {0};
    MPI_Datatype four;
    MPI_Type_contiguous(4, ODD ? MPI_FLOAT : MPI_INT, &four);
    MPI_Type_commit(&four);
    MPI_Bcast(ODD ? (void*)reals : out, me == 2 ? 1 : 4, me == 2 ? four : MPI_INT, 0,
              WORLD); // finds type: type-mismatch
    MPI_Type_free(&four);
}

CASE(ownCounts) {
    MPI_Gather(in, 2, MPI_INT, me == 0 ? out : NULL, wrong ? 2 * size : 2,
               me == 0 ? MPI_INT : MPI_DATATYPE_NULL, 0,
               WORLD); // finds ownCounts: collective-mismatch
    MPI_Scatter(in, 2, MPI_INT, me == 0 ? MPI_IN_PLACE : out, 2, MPI_INT, 0, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 2, MPI_INT, WORLD);
}

CASE(later) {
    MPI_Request request;
    MPI_Iallreduce(in, out, 1, MPI_INT, ODD ? MPI_MIN : MPI_SUM, WORLD, &request); // names later
    MPI_Wait(&request, MPI_STATUS_IGNORE); // finds later: collective-mismatch
}

CASE(gathered) {
    const int counts[] = {1, 2, 3};
    MPI_Gatherv(me == 0 ? MPI_IN_PLACE : in, ODD ? 2 : me + 1, MPI_INT, out, counts, places, MPI_INT, 0,
                WORLD); // finds gathered: collective-mismatch
    MPI_Scatterv(in, counts, places, MPI_INT, me == 1 ? MPI_IN_PLACE : out, me + 1, MPI_INT, 1, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, out, counts, places, MPI_INT, WORLD);
}

CASE(transposed) {
    const int sent[] = {me, me + 1, me + 2};
    const int expected[] = {me, me + 1 + ODD, me + 2};
    MPI_Alltoallv(in, sent, places, MPI_INT, out, expected, places, MPI_INT,
                  WORLD); // finds transposed: collective-mismatch
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_INT, out, sent, places, MPI_INT, WORLD);
}

CASE(typed) {
    char* sent = calloc(64, 1);
    char* got = calloc(64, 1);
    const int ones[] = {1, 1, 1};
    const MPI_Datatype sentAs[] = {MPI_INT, MPI_FLOAT, MPI_DOUBLE};
    const MPI_Datatype gotAs[] = {sentAs[me], sentAs[me], ODD ? MPI_LONG : sentAs[me]};
    MPI_Alltoallw(sent, ones, places, sentAs, got, ones, places, gotAs, WORLD); // finds typed: type-mismatch
    free(sent);
    free(got);
}

CASE(displaced) {
    const int counts[] = {8, 8 + wrong, 8};
    MPI_Allgatherv(in, counts[me], MPI_INT, out, counts, places, MPI_INT,
                   WORLD); // finds displaced: buffer-overlap
}

CASE(scattered) {
    const int counts[] = {1, 2 + ODD, 3 - ODD};
    MPI_Reduce_scatter(in, out, counts, MPI_INT, MPI_SUM, WORLD); // finds scattered: collective-mismatch
    MPI_Reduce_scatter_block(MPI_IN_PLACE, out, 2, MPI_INT, MPI_SUM, WORLD);
}

CASE(neighbours) {
    const int periodic = 0;
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, &size, &periodic, 0, &line);
    MPI_Neighbor_alltoall(in, 2, MPI_INT, out, 2 + ODD, MPI_INT,
                          line); // finds neighbours: collective-mismatch
    const int counts[] = {me, me + 2};
    MPI_Neighbor_allgatherv(in, me + 1, MPI_INT, out, counts, places, MPI_INT, line);
    MPI_Comm_free(&line);
}

CASE(periods) {
    const int periodic = ODD;
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, &size, &periodic, 0, &line); // finds periods: collective-mismatch
    MPI_Comm_free(&line);
}

CASE(making) {
    MPI_Comm made;
    if (ODD) {
        MPI_Comm_split(WORLD, 0, 0, &made); // finds making: collective-mismatch
    } else {
        MPI_Comm_dup(WORLD, &made); // names making
    }
    MPI_Comm_free(&made);
}

CASE(early) {
    if (me == 1 && wrong) {
        MPI_Recv(out, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Bcast(in, 1, MPI_INT, 0, WORLD); // finds early: unsafe-send
    if (me == 0) {
        MPI_Send(in, 1, MPI_INT, 1, 0, WORLD);
    } else if (me == 1 && !wrong) {
        MPI_Recv(out, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

CASE(across) {
    MPI_Comm side;
    MPI_Comm bridge;
    const int alone = me == 2;
    MPI_Comm_split(WORLD, alone, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, alone ? 0 : 2, 5, &bridge);
    MPI_Allreduce(in, out, 1, MPI_INT, ODD ? MPI_MAX : MPI_SUM, bridge); // finds across: collective-mismatch
    MPI_Gather(in, 2, MPI_INT, out, 2, MPI_INT, alone ? 1 : me == 1 ? MPI_ROOT : MPI_PROC_NULL, bridge);
    MPI_Allgather(in, alone ? 3 : 1, MPI_INT, out, alone ? 1 : 3, MPI_INT, bridge);
    if (me != 0) {
        MPI_Sendrecv(in, 1, MPI_INT, alone, 0, out, 1, MPI_INT, alone, 0, bridge, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&side);
}

CASE(partlyInPlace) {
    const int own = 1;
    int sum = 1;
    MPI_Allreduce(wrong && me == 1 ? MPI_IN_PLACE : &own, &sum, 1, MPI_INT, MPI_SUM,
                  WORLD); // finds partlyInPlace: collective-mismatch warning
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
