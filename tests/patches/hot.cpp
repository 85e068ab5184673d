// Hot loops with the habits that a patch must survive. The first argument chooses one.
#include <atomic>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <dlfcn.h>
#include <mpi.h>
#include <stdexcept>
#include <string>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

enum Phase { Solid, Liquid };
struct Cell {
    double mass;
    Phase phase;
    Cell* next;
};

std::atomic<long> ticks;
std::atomic<bool> done;
long calls = 0;
thread_local long ownPasses = 0;

[[gnu::noinline]] double weigh(const std::vector<Cell>& cells) {
    double sum = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) { // NOLINT(modernize-loop-convert): conditions use i
        ++ownPasses;
        sum += cells[i].mass; // mark: weigh
    }
    return sum;
}

[[gnu::noinline]] long spin(long from, long count) {
    long sum = 0;
    for (long i = from; i < from + count; ++i) {
        sum += (i ^ sum) % 5; // mark: spin
    }
    return sum;
}

[[gnu::noinline]] void sometimesThrow() {
    if (++calls % 1000 == 0) {
        throw std::runtime_error("expected");
    }
}

long catchAll() {
    long caught = 0;
    for (long i = 0; i < 300000; ++i) {
        try {
            sometimesThrow(); // mark: throws
        } catch (const std::runtime_error&) {
            ++caught;
        }
    }
    return caught;
}

void spinUntilDone() {
    while (!done && access("done", F_OK) != 0) {
        ticks += spin(0, 100000) != 0 ? 1 : 0;
    }
    done = true;
}

long inThreads() {
    std::thread other(spinUntilDone);
    spinUntilDone();
    other.join();
    return spin(-500000, 1000000);
}

void maskAlarms(int how) {
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    pthread_sigmask(how, &alarms, nullptr);
}

long withTimer() {
    maskAlarms(SIG_UNBLOCK);
    (void)std::signal(SIGALRM, [](int) { ++ticks; });
    long passes = 0;
    for (long round = 0; round < 30; ++round) {
        spin(0, 1000); // after a stop, the first pass goes through GDB
        const itimerval soon{{0, 0}, {0, 1000}};
        setitimer(ITIMER_REAL, &soon, nullptr);
        for (passes += 1000; ticks == round; passes += 100000) {
            spin(0, 100000);
        }
    }
    return passes;
}

long inChild() {
    const long before = spin(0, 100000);
    const pid_t child = fork();
    if (child == 0) {
        _exit(spin(-100, 200) != 0 ? 7 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return before != 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -status;
}

long* volatile place = &calls;

[[gnu::noinline]] long crash() {
    long sum = 0;
    for (long i = 0;; ++i) {
        long* volatile target = i < 1000000 ? place : nullptr;
        __asm__ volatile("mov %0, %%rdx" : : "m"(target) : "rdx");
        __asm__ volatile("addq $1000, (%%rdx)" : : : "memory"); // mark: crash
        sum += i;
    }
    return sum;
}

// The flags, the red zone and the floating-point state all live across the marked line.
[[gnu::noinline]] long keepsState() {
    long wrong = 0;
    for (long i = 0; i < 1000000; ++i) {
        const double x = static_cast<double>(i);
        __asm__ volatile("movq $77, -120(%%rsp); mov $5, %%ecx; movq %%rcx, %%xmm1; cmp $6, %%ecx"
                         :
                         : "m"(x)
                         : "rcx", "xmm1");
        __asm__ volatile("nopl 1(%%rax,%%rax,1)" : :); // mark: state
        __asm__ volatile("jnc 1f; jns 1f; jo 1f; cmpq $77, -120(%%rsp); jne 1f; movq %%xmm1, %%rdx; cmp "
                         "%%rdx, %%rcx; je 2f; 1: incq %0; 2:"
                         : "+m"(wrong)
                         :
                         : "rdx");
    }
    return wrong;
}

long run(const std::string& habit, const char* plugin) {
    if (habit == "cells") {
        std::vector<Cell> cells(2000000, {1.0, Solid, nullptr});
        for (auto& cell : cells) {
            cell.next = cells.data();
        }
        cells[1500000] = {-2.0, Liquid, nullptr};
        return static_cast<long>(weigh(cells));
    }
    if (habit == "state") {
        std::fesetround(FE_UPWARD);
        std::feclearexcept(FE_ALL_EXCEPT);
        return keepsState() + std::fetestexcept(FE_ALL_EXCEPT) + (std::fegetround() != FE_UPWARD ? 1 : 0);
    }
    if (habit == "plugin") {
        return reinterpret_cast<long (*)(long)>(dlsym(dlopen(plugin, RTLD_NOW), "pluginSum"))(3000000);
    }
    return habit == "throws"    ? catchAll()
           : habit == "threads" ? inThreads()
           : habit == "timer"   ? withTimer()
           : habit == "fork"    ? inChild()
           : habit == "crash"   ? crash()
                                : spin(0, 1000000);
}

} // namespace

int main(int argc, char** argv) {
    maskAlarms(SIG_BLOCK); // for the threads that MPI starts
    MPI_Init(&argc, &argv);
    const long result = run(argv[1], argv[argc - 1]);
    if (std::FILE* file = std::fopen("result", "w")) { // mark: result
        (void)std::fprintf(file, "%ld\n", result);
        (void)std::fclose(file);
    }
    MPI_Finalize();
}
