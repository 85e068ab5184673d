// What the two ends of a message must agree on, and requests.
#include "cases.h"

#include <stddef.h>

static int numbers[16];
static double reals[16];

struct Particle {
    int id;
    double mass;
};

static MPI_Datatype particleType(int swapped) {
    const int lengths[] = {1, 1};
    const MPI_Aint places[] = {offsetof(struct Particle, id), offsetof(struct Particle, mass),
                               offsetof(struct Particle, id)};
    const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_INT};
    MPI_Datatype type;
    MPI_Type_create_struct(2, lengths, places + swapped, types + swapped, &type);
    MPI_Type_commit(&type);
    return type;
}

CASE(kinds) {
    if (me == 0) {
        MPI_Send(numbers, 4, MPI_INT, 1, 0, WORLD); // names kinds
    } else if (me == 1) {
        MPI_Recv(wrong ? (void*)reals : numbers, 8, wrong ? MPI_DOUBLE : MPI_INT, 0, 0, WORLD,
                 MPI_STATUS_IGNORE); // finds kinds: type-mismatch
    }
}

CASE(structure) {
    struct Particle particles[4] = {{7, 2.5}};
    MPI_Datatype type = particleType(wrong && me == 1);
    if (me == 0) {
        MPI_Send(particles, 2, type, 1, 0, WORLD); // names structure
        MPI_Send(numbers, 1, MPI_INT, 1, 0, WORLD);
    } else if (me == 1) {
        MPI_Recv(particles, 4, type, 0, 0, WORLD, MPI_STATUS_IGNORE); // finds structure: type-mismatch
        MPI_Recv(particles + 1, 1, type, 0, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT(particles[0].mass == 2.5);
    }
    MPI_Type_free(&type);
}

CASE(alike) {
    long values[2] = {0};
    if (me == 0) {
        MPI_Send(values, 2, MPI_LONG, 1, 0, WORLD);
    } else if (me == 1) {
        MPI_Recv(values, 2, wrong ? MPI_LONG_LONG : MPI_LONG, 0, 0, WORLD,
                 MPI_STATUS_IGNORE); // finds alike: type-mismatch warning
    }
}

CASE(truncated) {
    if (me == 0) {
        MPI_Send(numbers, 8, MPI_INT, 1, 0, WORLD); // names truncated
    } else if (me == 1) {
        MPI_Recv(numbers, wrong ? 4 : 8, MPI_INT, 0, 0, WORLD,
                 MPI_STATUS_IGNORE); // finds truncated: truncation
    }
}

CASE(truncatedLater) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    if (me == 0) {
        MPI_Isend(numbers, 8, MPI_INT, 1, 3, WORLD, requests); // names truncatedLater
    } else if (me == 1) {
        MPI_Irecv(numbers, wrong ? 4 : 8, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, requests + 1);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // finds truncatedLater: truncation
}

// The receives complete in the other order than they match.
CASE(order) {
    MPI_Request first;
    MPI_Request second;
    if (me == 0) {
        MPI_Send(numbers, 2, MPI_INT, 1, 0, WORLD);
        MPI_Send(wrong ? (void*)numbers : reals, wrong ? 2 : 1, wrong ? MPI_INT : MPI_DOUBLE, 1, 0,
                 WORLD); // names order
    } else if (me == 1) {
        MPI_Irecv(numbers, 2, MPI_INT, 0, wrong ? 0 : MPI_ANY_TAG, WORLD, &first);
        MPI_Irecv(reals, 1, MPI_DOUBLE, 0, 0, WORLD, &second);
        MPI_Wait(&second, MPI_STATUS_IGNORE); // finds order: type-mismatch
        MPI_Wait(&first, MPI_STATUS_IGNORE);
    }
}

CASE(matched) {
    MPI_Message message;
    if (me == 0) {
        MPI_Send(numbers, 2, MPI_INT, 1, 0, WORLD); // names matched
        MPI_Send(reals, 1, MPI_DOUBLE, 1, 0, WORLD);
    } else if (me == 1) {
        MPI_Mprobe(0, 0, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(wrong ? (void*)reals : numbers, 2, wrong ? MPI_DOUBLE : MPI_INT, &message,
                  MPI_STATUS_IGNORE); // finds matched: type-mismatch
        MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(reals, 1, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

CASE(persistent) {
    MPI_Request request;
    if (me == 0) {
        MPI_Send_init(numbers, 2, MPI_INT, 1, 0, WORLD, &request);
    } else {
        MPI_Recv_init(wrong ? (void*)reals : numbers, 2, wrong ? MPI_DOUBLE : MPI_INT,
                      me == 1 ? 0 : MPI_PROC_NULL, 0, WORLD, &request);
    }
    for (int round = 0; round < 3; ++round) {
        MPI_Start(&request);                   // names persistent
        MPI_Wait(&request, MPI_STATUS_IGNORE); // finds persistent: type-mismatch
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

CASE(startedTwice) {
    MPI_Request request;
    MPI_Recv_init(numbers, 1, MPI_INT, me, 0, WORLD, &request);
    MPI_Start(&request); // names startedTwice
    if (wrong) {
        MPI_Start(&request); // finds startedTwice: request-misuse
    }
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

CASE(waitedTwice) {
    MPI_Request request;
    MPI_Irecv(numbers, 1, MPI_INT, me, 0, WORLD, &request);
    MPI_Request copy = request;
    MPI_Send(numbers + 1, 1, MPI_INT, me, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);                 // names waitedTwice
    MPI_Wait(wrong ? &copy : &request, MPI_STATUS_IGNORE); // finds waitedTwice: request-misuse
}

// finds overwritten: request-misuse in MPI_Finalize
CASE(overwritten) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    for (int index = 0; index < 2; ++index) {
        MPI_Irecv(numbers + index, 1, MPI_INT, me, 0, WORLD,
                  requests + (wrong ? 0 : index)); // names overwritten
        MPI_Send(numbers + 2, 1, MPI_INT, me, 0, WORLD);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

CASE(freedCollective) {
    MPI_Request request;
    MPI_Ibarrier(WORLD, &request);
    if (wrong) {
        MPI_Request_free(&request); // finds freedCollective: request-misuse
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(leakedRequest) {
    MPI_Request request;
    MPI_Send_init(numbers, 1, MPI_INT, 0, 0, WORLD, &request); // finds leakedRequest: handle-leak warning
    if (!wrong) {
        MPI_Request_free(&request);
    }
}

CASE(forsaken) {
    if (me == 0) {
        MPI_Send(numbers, 1, MPI_INT, 1, 0, WORLD); // finds forsaken: unreceived
    } else if (me == 1 && !wrong) {
        MPI_Recv(numbers, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

// finds leftOver: unreceived in MPI_Finalize
CASE(leftOver) {
    MPI_Request request;
    if (me == 0) {
        MPI_Isend(numbers, 1, MPI_INT, 1, 0, WORLD, &request); // names leftOver
        MPI_Request_free(&request);
    } else if (me == 1 && !wrong) {
        MPI_Recv(numbers, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

CASE(headToHead) {
    if (me == 1 && !wrong) {
        MPI_Recv(numbers + 1, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
    if (me < 2) {
        MPI_Send(numbers, 1, MPI_INT, 1 - me, 0, WORLD); // finds headToHead: unsafe-send
    }
    if (me == 0 || (me == 1 && wrong)) {
        MPI_Recv(numbers + 1, 1, MPI_INT, 1 - me, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

CASE(token) {
    if (wrong) {
        MPI_Send(NULL, 0, MPI_INT, (me + 1) % size, 0, WORLD); // finds token: unsafe-send warning
        MPI_Recv(NULL, 0, MPI_INT, (me + size - 1) % size, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

CASE(waitedEarly) {
    MPI_Request request;
    MPI_Isend(numbers, 1, MPI_INT, (me + 1) % size, 0, WORLD, &request); // names waitedEarly
    if (wrong) {
        MPI_Wait(&request, MPI_STATUS_IGNORE); // finds waitedEarly: unsafe-send
    }
    MPI_Recv(numbers + 1, 1, MPI_INT, (me + size - 1) % size, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(unattached) {
    static char room[1024];
    void* back = NULL;
    int bytes = 0;
    if (!wrong) {
        MPI_Buffer_attach(room, sizeof room);
    }
    MPI_Bsend(numbers, 4, MPI_INT, (me + 1) % size, 0, WORLD); // finds unattached: buffer-size
    MPI_Recv(numbers, 4, MPI_INT, (me + size - 1) % size, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&back, &bytes);
}

// A barrier between the two sends leaves the first receive no choice.
CASE(race) {
    for (int sender = 1; sender < size; ++sender) {
        if (me == sender) {
            MPI_Send(numbers, 1, MPI_INT, 0, 0, WORLD); // names race
        } else if (me == 0) {
            MPI_Recv(numbers, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD,
                     MPI_STATUS_IGNORE); // finds race: message-race warning
        }
        if (!wrong) {
            MPI_Barrier(WORLD);
        }
    }
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
