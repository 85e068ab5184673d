// rankdbg-rank PROGRAM [ARGUMENT...]: stands before a program that preloading cannot reach, such as one
// with MPI linked statically. It is attached in the program's place, and GDB follows its exec.
// rankdbg-rank --outside COMMAND...: stands before the starter of a container, and starts the node's agent.

#include "preload/job_variables.hpp"
#include "preload/rank_environment.hpp"
#include "preload/rendezvous.hpp"
#include "rank_abi/check_records.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

using namespace rankdbg;

void standIn(const char* program) {
    const bool recovered = std::getenv(handshake::socketVariable) == nullptr && preload::recoverVariables();
    if (const char* checks = std::getenv(check::librariesVariable)) {
        // The checks start only where the library itself introduces the rank.
        if (preload::recoverChecks() || recovered) {
            return;
        }
        if (std::strstr(checks, "-check-mpi") != nullptr) {
            (void)std::fputs("rankdbg: --check-mpi checks nothing behind rankdbg-rank. If MPI is a shared "
                             "library, leave it out.\n",
                             stderr);
        }
    }
    handshake::Introduction introduction{.beforeMain = true};
    // If the launcher's variables are gone too, only MPI knows the rank, and the library asks it.
    if (!preload::underDebugger() || (!preload::readRankFromEnvironment(introduction) && recovered)) {
        return;
    }
    std::strncpy(introduction.program.data(), program, introduction.program.size() - 1);
    preload::hold(preload::reachAgent(), introduction);
    ::unsetenv(handshake::socketVariable); // or a preloaded library would introduce the rank again
}

} // namespace

int main(int argc, char** argv) {
    const bool outside = argc > 1 && std::strcmp(argv[1], "--outside") == 0;
    char** command = argv + (outside ? 2 : 1);
    if (argc < 2 || *command == nullptr || **command == '-') {
        (void)std::fputs("Usage: rankdbg mpirun -n 4 rankdbg-rank PROGRAM [ARGUMENT...]\n"
                         "       rankdbg mpirun -n 4 rankdbg-rank --outside CONTAINER_COMMAND...\n",
                         stderr);
        return 2;
    }
    if (!outside) {
        standIn(*command);
    } else if (preload::underDebugger()) {
        preload::startAgentIfNone();
    }
    ::execvp(*command, command);
    (void)std::fprintf(stderr, "rankdbg-rank: cannot run %s: %s.\n", *command, std::strerror(errno));
    return 127;
}
