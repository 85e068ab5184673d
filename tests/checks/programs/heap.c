// Mistakes on the heap, in C.
#include "cases.h"

#include <malloc.h>
#include <pthread.h>
#include <stdint.h>

static volatile double sink;
static void* kept;

CASE(writesPast) {
    double* u = malloc(1000 * sizeof *u); // names writesPast
    for (int i = 0; i < 1000 + wrong; ++i) {
        u[i] = i; // finds writesPast: heap-overflow
    }
    free(u);
}

CASE(readsPast) {
    int* counts = calloc(12, sizeof *counts); // names readsPast
    sink = counts[11 + wrong];                // finds readsPast: heap-overflow
    EXPECT(sink == 0);
    free(counts);
}

CASE(copiesPast) {
    char from[100] = "";
    char* to = malloc(64);
    memcpy(to, from, (size_t)(64 + 30 * wrong)); // finds copiesPast: heap-overflow
    free(to);
}

CASE(writesSlack) {
    double* u = malloc(3 * sizeof *u); // names writesSlack
    u[2 + wrong] = 1;
    free(u); // finds writesSlack: heap-overflow
}

CASE(writesBelow) {
    double* u = malloc(64);
    u[-wrong] = 1;
    free(u); // finds writesBelow: heap-overflow
}

CASE(neverFreed) {
    char* name = strdup("abc"); // finds neverFreed: heap-overflow
    name[3 + wrong] = '\0';
    kept = name;
}

CASE(usesFreed) {
    double* u = calloc(10, sizeof *u);
    sink = u[3];
    free(u);                 // names usesFreed
    sink = wrong ? u[3] : 0; // finds usesFreed: use-after-free
}

CASE(usesMoved) {
    int* old = calloc(4, sizeof *old);
    old[3] = 7;
    int* grown = realloc(old, 4000 * sizeof *old); // names usesMoved
    sink = (wrong ? old : grown)[3];               // finds usesMoved: use-after-free
    EXPECT(sink == 7);
    free(grown);
}

CASE(freesTwice) {
    void* block = malloc(10);
    free(block);                // names freesTwice
    free(wrong ? block : NULL); // finds freesTwice: bad-free
}

CASE(freesInside) {
    char* block = malloc(100);
    free(block + 16 * wrong); // finds freesInside: bad-free
}

CASE(freesStack) {
    double local[4];
    free(wrong ? local : malloc(1)); // finds freesStack: bad-free
}

CASE(freesNonsense) {
    free(wrong ? (void*)0x1234560 : NULL); // finds freesNonsense: bad-free
}

CASE(freesStatic) {
    free(wrong ? (void*)cases : malloc(1)); // finds freesStatic: bad-free
}

static void* overrun(void* block) {
    for (int round = 0; round < 20000; ++round) {
        free(calloc(1, (size_t)round));
    }
    ((char*)block)[31 + wrong] = 1; // finds inThread: heap-overflow
    return NULL;
}

CASE(inThread) {
    pthread_t threads[3];
    char* blocks[3];
    for (int i = 0; i < 3; ++i) {
        pthread_create(&threads[i], NULL, overrun, blocks[i] = malloc(32)); // names inThread
    }
    for (int i = 0; i < 3; ++i) {
        pthread_join(threads[i], NULL);
        free(blocks[i]);
    }
}

CASE(sendsPast) {
    double* u = calloc(100, sizeof *u);
    double in[100];
    for (int at = 81; at <= 90 + wrong; ++at) {
        MPI_Allreduce(u + at, in, 10, MPI_DOUBLE, MPI_SUM, WORLD); // finds sendsPast: buffer-size
    }
    free(u);
}

struct Node {
    struct Node* next;
};

static struct Node* list;

CASE(losesList) {
    for (int i = 0; i < 100; ++i) {
        struct Node* node = malloc(sizeof *node); // finds losesList: leak warning
        node->next = list;
        list = node;
    }
    list = wrong ? NULL : list;
}

CASE(usesUnset) {
    double* u = malloc(8 * sizeof *u);
    double copy[8];
    u[wrong] = 1;
    memcpy(copy, u, sizeof copy);
    MPI_Bcast(u, 8, MPI_DOUBLE, 0, WORLD);
    sink = 2 * copy[0]; // finds usesUnset: uninitialised
    free(u);
}

CASE(sizeIsUnset) {
    int* count = wrong ? malloc(sizeof *count) : calloc(1, sizeof *count);
    free(malloc((size_t)*count)); // finds sizeIsUnset: uninitialised warning
    free(count);
}

CASE(keepsTheAllocatorsPromises) {
    for (size_t alignment = 16; alignment <= 65536; alignment *= 4) {
        void* block = NULL;
        EXPECT(posix_memalign(&block, alignment, 100) == 0 && (uintptr_t)block % alignment == 0);
        memset(block, 0, malloc_usable_size(block));
        free(block);
    }
    unsigned char* grown = NULL;
    for (size_t length = 1; length < 400000; length += 1 + length / 64) {
        grown = realloc(grown, length);
        EXPECT((uintptr_t)grown % 16 == 0 && (length == 1 || grown[0] == 42));
        grown[length - 1] = grown[0] = 42;
    }
    free(grown);
    free(malloc(0));
    volatile size_t huge = SIZE_MAX - 100;
    EXPECT(malloc(huge) == NULL && calloc(huge, 16) == NULL);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_FUNNELED);
}
