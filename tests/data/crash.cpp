// Each rank fails in the way that its argument names: rank N takes argument N.
#include <cassert>
#include <cfenv>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mpi.h>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

volatile sig_atomic_t signals = 0;

void work() {
    for (const int signal : {SIGUSR1, SIGALRM, SIGPIPE, SIGCHLD, SIGPROF}) {
        (void)std::signal(signal, [](int) { signals = signals + 1; });
        (void)raise(signal);
    }
    std::printf("%d signals\n", signals);
    const int child = fork();
    if (child == 0) {
        std::exit(7);
    }
    int status = 0;
    waitpid(child, &status, 0);
    int shell = std::system("exit 3"); // NOLINT
    std::printf("child %d, shell %d\n", WEXITSTATUS(status), WEXITSTATUS(shell));
}

// NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow the stack
int descend(int depth) {
    return depth < 0 ? 0 : descend(depth + 1) + 1;
}

void fail(const std::string& how) {
    int* volatile pointer = nullptr;
    volatile double zero = 0;
    if (how == "segv") {
        *pointer = 1; // mark: segv
    } else if (how == "fpe") {
        feenableexcept(FE_DIVBYZERO);
        zero = 1 / zero; // mark: fpe
    } else if (how == "abort") {
        std::abort(); // mark: abort
    } else if (how == "assert") {
        assert(zero > 1); // mark: assert
    } else if (how == "throw") {
        throw std::runtime_error("no mesh"); // mark: throw
    } else if (how == "mpi-abort") {
        MPI_Abort(MPI_COMM_WORLD, 42); // mark: mpi-abort
    } else if (how == "mpi-error") {
        MPI_Send("", 1, MPI_CHAR, 999, 0, MPI_COMM_WORLD); // mark: mpi-error
    } else if (how == "exit") {
        std::exit(114); // mark: exit
    } else if (how == "overflow") {
        pointer = new int[2];
        pointer[2] = 1; // mark: overflow
    } else if (how == "undefined") {
        volatile int most = INT_MAX;
        most = most + 1; // mark: undefined
    } else if (how == "thread") {
        std::thread([&] { *pointer = 2; }).join(); // mark: thread
    } else if (how == "deep") {
        descend(0);
    } else if (how == "at") {
        (void)how.at(9); // mark: at
    } else if (how == "survive") {
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
        MPI_Send("", 1, MPI_CHAR, 999, 0, MPI_COMM_WORLD);
        (void)std::fflush(stdout);
    } else if (how == "flood") {
        for (long line = 0;; ++line) {
            std::printf("%ld \xff\x9b\033[2J\n", line);
            if (line == 100000) {
                (void)std::fflush(stdout); // mark: flooded
            }
        }
    } else if (how == "read") {
        std::printf("read %c\n", std::getchar());
    } else if (how == "work") {
        work();
    }
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    const std::string how = me + 1 < argc ? argv[me + 1] : "";
    fail(how);
    if (how == "return") {
        return 3;
    }
    MPI_Finalize();
    return how == "late" ? 114 : 0;
}
