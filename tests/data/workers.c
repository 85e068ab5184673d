// Two pthreads beside the main one, each with a local that is watched.
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>

static pthread_barrier_t together;

static int count(int steps) {
    int total = 0;
    for (int i = 0; i < steps; ++i) { // mark: counting
        total += 5;
    }
    return total;
}

static int reuseStack(int seed) {
    volatile int junk[16];
    for (int i = 0; i < 16; ++i) {
        junk[i] = seed + i;
    }
    return junk[3];
}

static void* work(void* argument) {
    const int mine = *(int*)argument;
    pthread_barrier_wait(&together);
    if (mine == 20) {
        reuseStack(count(1)); // mark: alone
    }
    pthread_barrier_wait(&together); // mark: rejoin
    return NULL;
}

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    pthread_t threads[2];
    int shares[2] = {10, 20};
    pthread_barrier_init(&together, NULL, 2);
    for (int i = 0; i < 2; ++i) {
        pthread_create(&threads[i], NULL, work, &shares[i]);
    }
    for (int i = 0; i < 2; ++i) {
        pthread_join(threads[i], NULL);
    }
    MPI_Finalize();
    return 0;
}
