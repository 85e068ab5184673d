// One-sided calls. Ranks 1 and 2 reach into rank 0.
#include "cases.h"

static int values[8];
static int* memory;
static MPI_Win window;

static void openWindow(void) {
    MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
}

static void openFenced(void) {
    openWindow();
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
}

static void closeFenced(void) {
    MPI_Win_fence(0, window); // finds twoOrigins: rma-race, finds mixed: rma-race
    MPI_Win_free(&window);
}

static MPI_Group groupOf(int first, int count) {
    const int ranks[] = {first, first + 1};
    MPI_Group all;
    MPI_Group some;
    MPI_Win_get_group(window, &all);
    MPI_Group_incl(all, count, ranks, &some);
    MPI_Group_free(&all);
    return some;
}

CASE(leaked) {
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window); // finds leaked: handle-leak warning
    if (!wrong) {
        MPI_Win_free(&window);
    }
}

CASE(noEpoch) {
    wrong ? openWindow() : openFenced();
    MPI_Put(values, 1, MPI_INT, 0, me, 1, MPI_INT, window); // finds noEpoch: rma-epoch
    closeFenced();
}

CASE(unclosed) {
    openFenced();
    MPI_Get(values, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // names unclosed
    if (!wrong) {
        MPI_Win_fence(0, window);
    }
    MPI_Win_free(&window); // finds unclosed: rma-epoch
}

CASE(otherTarget) {
    openWindow();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Put(values, 1, MPI_INT, wrong, 0, 1, MPI_INT, window); // finds otherTarget: rma-epoch
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

CASE(unlocked) {
    openWindow();
    if (!wrong) {
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    }
    MPI_Win_unlock(0, window); // finds unlocked: rma-epoch
    MPI_Win_free(&window);
}

CASE(fenceInLock) {
    openWindow();
    MPI_Win_lock_all(0, window); // names fenceInLock
    if (!wrong) {
        MPI_Win_unlock_all(window);
    }
    MPI_Win_fence(0, window); // finds fenceInLock: rma-epoch
    MPI_Win_free(&window);
}

CASE(outside) {
    openFenced();
    MPI_Get(values, 2, MPI_INT, 0, 6 + wrong, 2, MPI_INT, window); // finds outside: invalid-argument
    closeFenced();
}

CASE(types) {
    openFenced();
    MPI_Get(values, 2, MPI_INT, 0, 0, 2, wrong ? MPI_FLOAT : MPI_INT, window); // finds types: type-mismatch
    closeFenced();
}

CASE(twoOrigins) {
    openFenced();
    if (me > 0) {
        MPI_Put(values, 2, MPI_INT, 0, wrong ? me : 2 * me, 2, MPI_INT, window); // names twoOrigins
    }
    closeFenced();
}

CASE(mixed) {
    openFenced();
    if (me == 1 && wrong) {
        MPI_Get(values, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // names mixed
    } else {
        MPI_Accumulate(values, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
    }
    closeFenced();
}

CASE(rewritten) {
    openFenced();
    MPI_Put(values, 1, MPI_INT, 0, me, 1, MPI_INT, window); // names rewritten
    values[wrong ? 0 : 1] += 1;
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window); // finds rewritten: buffer-in-use
    MPI_Win_free(&window);
}

CASE(unflushed) {
    openWindow();
    MPI_Win_lock_all(0, window);
    MPI_Put(values, 1, MPI_INT, 0, me, 1, MPI_INT, window); // names unflushed
    wrong ? MPI_Win_flush_local(0, window) : MPI_Win_flush(0, window);
    MPI_Get(values, 1, MPI_INT, 0, me, 1, MPI_INT, window); // finds unflushed: rma-race
    MPI_Win_flush(0, window);
    MPI_Fetch_and_op(values, values + 1, MPI_INT, 0, 7, MPI_SUM, window);
    MPI_Request request;
    MPI_Rget(values + 2, 1, MPI_INT, 0, 6, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

CASE(sameResult) {
    openFenced();
    MPI_Get(values, 1, MPI_INT, 0, 0, 1, MPI_INT, window);          // names sameResult
    MPI_Get(values + !wrong, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // finds sameResult: rma-race
    closeFenced();
}

CASE(sharedLocks) {
    openWindow();
    for (int turn = 1; turn < size; ++turn) {
        if (me == turn) {
            MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
            MPI_Put(values, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // names sharedLocks
            MPI_Win_unlock(0, window);
        }
        if (!wrong) {
            MPI_Barrier(WORLD);
        }
    }
    MPI_Win_free(&window); // finds sharedLocks: rma-race warning
}

// The target exposes its window to both origins at once, or to one after the other.
CASE(pairwise) {
    openWindow();
    for (int origin = 1; me == 0 && origin < (wrong ? 2 : 3); ++origin) {
        MPI_Group origins = groupOf(origin, 1 + wrong);
        MPI_Win_post(origins, 0, window);
        MPI_Win_wait(window);
        MPI_Group_free(&origins);
    }
    if (me > 0) {
        MPI_Group target = groupOf(0, 1);
        MPI_Win_start(target, 0, window);
        MPI_Put(values, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // names pairwise
        MPI_Win_complete(window);
        MPI_Group_free(&target);
    }
    MPI_Win_free(&window); // finds pairwise: rma-race
}

CASE(tooLarge) {
    int local[4];
    MPI_Win_create(local, sizeof local + wrong, 1, MPI_INFO_NULL, WORLD,
                   &window); // finds tooLarge: buffer-size
    MPI_Win_free(&window);
}

CASE(freedMemory) {
    memory = malloc(64);
    MPI_Win_create(memory, 64, 1, MPI_INFO_NULL, WORLD, &window); // names freedMemory
    MPI_Bcast(memory, 1, MPI_INT, 0, WORLD);
    if (!wrong) {
        MPI_Win_free(&window);
    }
    free(memory); // finds freedMemory: buffer-in-use
}

CASE(putsDespiteAssertion) {
    int cell = 0;
    MPI_Win own;
    MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, WORLD, &own);
    MPI_Win_fence(me == 1 && !wrong ? 0 : MPI_MODE_NOPUT, own);
    if (me == 0) {
        MPI_Put(&size, 1, MPI_INT, 1, 0, 1, MPI_INT, own); // names putsDespiteAssertion
    }
    MPI_Win_fence(0, own); // finds putsDespiteAssertion: rma-epoch
    MPI_Win_free(&own);
}

CASE(swapsReal) {
    int cells[4] = {0};
    MPI_Win own;
    MPI_Win_create(cells, sizeof *cells, 1, MPI_INFO_NULL, WORLD, &own);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, me, 0, own);
    MPI_Compare_and_swap(malloc(8), &cells[2], malloc(8), wrong ? MPI_FLOAT : MPI_INT, me, 0,
                         own); // finds swapsReal: invalid-argument
    MPI_Win_unlock(me, own);
    MPI_Win_free(&own);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
