// rankdbg-rank PROGRAM [ARGUMENT...]: stands before a program that preloading cannot reach, such as one
// with MPI linked statically. It is attached in the program's place, and GDB follows its exec.

#include "preload/rank_environment.hpp"
#include "preload/rendezvous.hpp"

#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
    using namespace rankdbg;
    if (argc < 2 || argv[1][0] == '-') {
        (void)std::fputs("Usage: rankdbg mpirun -n 4 rankdbg-rank PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    if (preload::underDebugger()) {
        handshake::Introduction introduction{.beforeMain = true};
        preload::readRankFromEnvironment(introduction);
        std::strncpy(introduction.program.data(), argv[1], introduction.program.size() - 1);
        preload::hold(preload::reachAgent(), introduction);
        ::unsetenv(handshake::socketVariable); // or a preloaded library would introduce the rank again
    }
    ::execvp(argv[1], &argv[1]);
    (void)std::fprintf(stderr, "rankdbg-rank: cannot run %s: %s.\n", argv[1], std::strerror(errno));
    return 127;
}
