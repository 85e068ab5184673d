// busy LAPS: two threads a rank pass each marked line once a lap, and the ranks add up what they computed.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct Share {
    int id;
    int laps;
    unsigned sum;
};

static unsigned churn(unsigned value, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        value = value * 1664525U + 1013904223U;
    }
    return value; // mark: churned
}

static void* work(void* argument) {
    struct Share* share = argument;
    for (int lap = 0; lap < share->laps; ++lap) {
        const int ticket = 2 * lap + share->id;
        share->sum = churn(share->sum + (unsigned)ticket, 1 << (lap % 21)); // mark: ticket
        share->sum ^= 5;                                                    // mark: stirred
    }
    return NULL;
}

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int laps = (int)strtol(argv[1], NULL, 10);
    struct Share shares[2] = {{0, laps, 1}, {1, laps, 2}};
    pthread_t other;
    pthread_create(&other, NULL, work, &shares[1]);
    work(&shares[0]);
    pthread_join(other, NULL);
    unsigned own = shares[0].sum ^ shares[1].sum;
    unsigned total = 0;
    MPI_Allreduce(&own, &total, 1, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    printf("total %u\n", total);
    MPI_Finalize();
    return 0;
}
