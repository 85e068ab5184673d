/* patterns FIRST COUNT [fault]: seeded random communication, correct even if nothing is buffered, since all
 * ranks follow one list of steps. With `fault`, the last pattern ends in a receive with the wrong tag.
 * Rank 0 prints a sum of everything received, with its sources and tags. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STEPS = 6, LARGE = 100000 };

static int out[LARGE], in[LARGE];
static unsigned long long state;
static long sum;

static int draw(int below) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)below);
}

static void finish(MPI_Request request, int how, MPI_Status* status) {
    MPI_Request pair[2] = {MPI_REQUEST_NULL, request};
    MPI_Status statuses[2];
    MPI_Status* many = status == MPI_STATUS_IGNORE ? MPI_STATUSES_IGNORE : statuses;
    int done = 0, index, indices[2];
    for (; !done; done = done || how < 4) {
        switch (how) {
        case 0:
            MPI_Wait(pair + 1, status);
            break;
        case 1:
            MPI_Waitany(2, pair, &index, status);
            break;
        case 2:
            MPI_Waitall(2, pair, many);
            break;
        case 3:
            MPI_Waitsome(2, pair, &index, indices, many);
            break;
        case 4:
            MPI_Test(pair + 1, &done, status);
            break;
        case 5:
            MPI_Testany(2, pair, &index, &done, status);
            break;
        case 6:
            MPI_Testall(2, pair, &done, many);
            break;
        default:
            MPI_Testsome(2, pair, &done, indices, many);
        }
    }
    if (status != MPI_STATUS_IGNORE && how % 4 >= 2) {
        *status = statuses[how % 4 == 2 ? 1 : 0];
    }
}

static void sendTo(int to, int tag, int count, int form, int how, MPI_Comm comm) {
    MPI_Request request;
    if (form < 2) {
        (form == 0 ? MPI_Send : MPI_Ssend)(out, count, MPI_INT, to, tag, comm);
    } else if (form < 4) {
        (form == 2 ? MPI_Isend : MPI_Issend)(out, count, MPI_INT, to, tag, comm, &request);
        finish(request, how, MPI_STATUS_IGNORE);
    } else {
        MPI_Send_init(out, count, MPI_INT, to, tag, comm, &request);
        MPI_Startall(1, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
}

static void receiveFrom(int from, int tag, int count, int form, int how, int wanted, MPI_Comm comm) {
    MPI_Status kept = {0};
    MPI_Status* status = wanted ? &kept : MPI_STATUS_IGNORE;
    MPI_Request request;
    MPI_Message message;
    int found = 0;
    if (form == 0) {
        MPI_Irecv(in, count, MPI_INT, from, tag, comm, &request);
        finish(request, how, status);
    } else if (form == 1) {
        MPI_Recv_init(in, count, MPI_INT, from, tag, comm, &request);
        MPI_Start(&request);
        MPI_Wait(&request, status);
        MPI_Request_free(&request);
    } else if (form == 2) {
        while (how % 2 && !found) {
            MPI_Improbe(from, tag, comm, &found, &message, MPI_STATUS_IGNORE);
        }
        if (!found) {
            MPI_Mprobe(from, tag, comm, &message, MPI_STATUS_IGNORE);
        }
        MPI_Mrecv(in, count, MPI_INT, &message, status);
    } else {
        if (form == 3) {
            MPI_Probe(from, tag, comm, MPI_STATUS_IGNORE);
        }
        MPI_Recv(in, count, MPI_INT, from, tag, comm, status);
    }
    sum = (sum * 31 + in[0] + kept.MPI_SOURCE + kept.MPI_TAG) % 1000003;
}

static void step(MPI_Comm comm, int number) {
    int me, size;
    MPI_Request request;
    MPI_Comm_rank(comm, &me);
    MPI_Comm_size(comm, &size);
    const int kind = draw(14), from = draw(size), to = (from + 1 + draw(size > 1 ? size - 1 : 1)) % size;
    const int count = draw(8) == 0 ? LARGE : 1 + draw(100), wildcard = draw(4);
    const int sendForm = draw(5), receiveForm = draw(5), how = draw(8), wanted = draw(2);
    out[0] = me + number;
    if (kind < 7 && from != to && me == from) {
        sendTo(to, number, count, sendForm, how, comm);
    } else if (kind < 7 && from != to && me == to) {
        receiveFrom(wildcard == 0 ? MPI_ANY_SOURCE : from, wildcard == 1 ? MPI_ANY_TAG : number, count,
                    receiveForm, how, wanted, comm);
    } else if (kind == 7) {
        MPI_Sendrecv(out, count, MPI_INT, (me + 1) % size, number, in, count, MPI_INT,
                     wildcard ? (me + size - 1) % size : MPI_ANY_SOURCE, number, comm, MPI_STATUS_IGNORE);
    } else if (kind == 8) {
        MPI_Sendrecv_replace(in, count, MPI_INT, me + 1 < size ? me + 1 : MPI_PROC_NULL, number,
                             me > 0 ? me - 1 : MPI_PROC_NULL, number, comm, MPI_STATUS_IGNORE);
    } else if (kind == 9) {
        MPI_Bcast(in, count, MPI_INT, from, comm);
    } else if (kind == 10) {
        MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, from, comm);
    } else if (kind == 11) {
        MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, comm, &request);
        finish(request, how, MPI_STATUS_IGNORE);
    } else if (kind == 12) {
        MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, 999, comm, &request);
        MPI_Cancel(&request);
        finish(request, how, MPI_STATUS_IGNORE);
    }
}

/* Each pattern has a communicator of its own, so that no wildcard meets another pattern's message. */
static MPI_Comm communicator(int me) {
    MPI_Comm comm, half, inter;
    MPI_Request request;
    MPI_Group group;
    switch (draw(5)) {
    case 0:
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        break;
    case 1:
        MPI_Comm_split(MPI_COMM_WORLD, 0, -me, &comm);
        break;
    case 2:
        MPI_Comm_idup(MPI_COMM_WORLD, &comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        break;
    case 3:
        MPI_Comm_group(MPI_COMM_WORLD, &group);
        MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
        MPI_Group_free(&group);
        break;
    default:
        MPI_Comm_split(MPI_COMM_WORLD, me % 2, me, &half);
        MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - me % 2, 0, &inter);
        MPI_Intercomm_merge(inter, me % 2, &comm);
        MPI_Comm_free(&inter);
        MPI_Comm_free(&half);
    }
    return comm;
}

int main(int argc, char** argv) {
    int me, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int first = atoi(argv[1]), end = first + atoi(argv[2]);
    for (int seed = first; seed < end; ++seed) {
        state = (unsigned)seed;
        MPI_Comm comm = communicator(me);
        for (int number = 0; number < STEPS; ++number) {
            /* Now and then a rank is slow enough for the others to be examined. */
            if (draw(200 * size) == me) {
                usleep(400000);
            }
            step(comm, number);
        }
        if (argc > 3 && seed == end - 1) {
            MPI_Comm_rank(comm, &me);
            if (me == 0) {
                sendTo(1, 50, 1, draw(5), draw(4), comm);
            } else if (me == 1) {
                receiveFrom(0, 51, 1, draw(5), 0, 0, comm);
            }
        }
        MPI_Comm_free(&comm);
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (me == 0) {
        printf("sum %ld\n", sum);
    }
    MPI_Finalize(); /* mark: end */
    return 0;
}
