#include "habits.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t heard;
static sigjmp_buf escape;

static void admit(int signal, siginfo_t* fault, void* context) {
    (void)context;
    heard += signal == SIGSEGV;
    mprotect(fault->si_addr, 1, PROT_READ | PROT_WRITE);
}

void mapOnDemand(void) {
    const long page = sysconf(_SC_PAGESIZE);
    volatile char* pages = mmap(NULL, 20 * (size_t)page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const struct sigaction action = {.sa_sigaction = admit, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    for (int i = 0; i < 20; ++i) {
        pages[i * page] = 1;
    }
    printf("%d faults\n", heard);
}

// NOLINTBEGIN(bugprone-signal-handler): as programs do that probe the processor or a pointer.
static void jump(int signal) {
    siglongjmp(escape, signal);
}

void probeAndJump(void) {
    const int signals[] = {SIGSEGV, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGBUS};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; ++i) {
        signal(signals[i], jump);
    }
    volatile int zero = 0;
    for (volatile int probe = 0; probe < 5; ++probe) {
        const int caught = sigsetjmp(escape, 1);
        if (caught != 0) {
            printf("%d ", caught);
        } else if (probe == 0) {
            *(volatile int*)(long)zero = 1; // NOLINT(performance-no-int-to-ptr)
        } else if (probe == 1) {
            __builtin_trap();
        } else if (probe == 2) {
            printf("%d ", probe / zero);
        } else if (probe == 3) {
            abort();
        } else {
            raise(SIGBUS);
        }
    }
    puts("probed");
}
// NOLINTEND(bugprone-signal-handler)

static void count(int signal) {
    heard += signal;
}

void catchOwnSignals(void) {
    signal(SIGINT, count);
    signal(SIGTRAP, count);
    signal(SIGPIPE, SIG_IGN);
    raise(SIGINT);
    kill(getpid(), SIGINT);
    while (heard != 2 * SIGINT) {
    }
    raise(SIGTRAP);
    raise(SIGPIPE);
#ifdef __x86_64__
    __asm__ volatile("int3");
#endif
    signal(SIGINT, SIG_IGN);
    raise(SIGINT);
    printf("%d\n", heard);
}

static int descend(int depth) { // NOLINT(misc-no-recursion)
    volatile char room[65536];
    room[0] = 1;
    return depth < 0 ? 0 : descend(depth + 1) + room[0];
}

void surviveOverflow(void) {
    static char room[262144];
    const stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    const struct sigaction action = {.sa_handler = jump, .sa_flags = SA_ONSTACK};
    sigaltstack(&stack, NULL);
    sigaction(SIGSEGV, &action, NULL);
    if (sigsetjmp(escape, 1) == 0) {
        descend(0);
    }
    puts("survived");
}

void runTimer(void) {
    const struct itimerval often = {{0, 5000}, {0, 5000}};
    const struct itimerval never = {{0, 0}, {0, 0}};
    signal(SIGALRM, count);
    setitimer(ITIMER_REAL, &often, NULL);
    while (heard < 20 * SIGALRM) {
    }
    setitimer(ITIMER_REAL, &never, NULL);
    puts("ticked");
}
