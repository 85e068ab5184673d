// The library's entry points. The library does nothing until a process initialises MPI. Both MPI_Init and
// PMPI_Init are wrapped, since Open MPI's Fortran bindings and MPICH's mpi_f08 call only PMPI_Init.

#include "preload/checks_link.hpp"
#include "preload/mpi_library.hpp"
#include "preload/plugins.hpp"
#include "preload/rank_environment.hpp"
#include "preload/recording.hpp"
#include "preload/rendezvous.hpp"
#include "preload/signals/claimed_signals.hpp"
#include "preload/untraced_spawn.hpp"
#include "preload/weak_references.hpp"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <utility>

namespace rankdbg::preload {
namespace {

// Set by the outermost wrapper, so that inner ones only forward: MPI_Init may call our PMPI_Init.
bool taken = false;
bool heldBeforeMain = false;

// A Fortran binding stores `ierr` only after the C function has returned, so the binding's wrapper is the one
// that holds the rank for the debugger.
bool insideBinding = false;
int waitingAgent = -1;
handshake::Introduction waitingIntroduction;

template <class... Arguments>
auto nextInitialiser(const char* name) {
    const auto next = reinterpret_cast<int (*)(Arguments...)>(nextDefinition(name));
    if (next == nullptr) {
        ::dprintf(STDERR_FILENO,
                  "rankdbg: the program calls %s, but has loaded no MPI library that has it.\n", name);
        ::_exit(1);
    }
    return next;
}

// Before the recording begins, so that the records show MPI_Finalize while the last checks run in it.
void beginChecks(bool hasWorld) {
    if (const auto begin = reinterpret_cast<void (*)(bool)>(::dlsym(RTLD_DEFAULT, beginChecksSymbol))) {
        begin(hasWorld);
    }
}

void holdForAgent(int agent, handshake::Introduction& introduction) {
    claimFloatTraps();
    hold(agent, introduction);
    if (const auto attached = reinterpret_cast<void (*)(int)>(::dlsym(RTLD_DEFAULT, attachedSymbol))) {
        attached(introduction.rank);
    }
    ::dlerror();
}

// `start` makes the real call. `session` is where that leaves its handle, if it starts a session.
template <class Start>
int initialise(Start start, const void* session = nullptr) {
    if (!taken) {
        hideMissingCalls();
    }
    if (taken || !underDebugger()) {
        return start();
    }
    taken = true;
    const int agent = heldBeforeMain ? -1 : reachAgent();
    traced = true;
    if (session == nullptr) { // the records know ranks by their place in MPI_COMM_WORLD
        openRecords();
    }
    noteProgramThreads();
    handshake::Introduction introduction{.libraries = countLibraries()};
    const int status = start();
    if (status == 0) {
        beginChecks(session == nullptr);
        keepLibrariesLoaded(introduction.libraries);
        session == nullptr ? beginRecording() : forgoRecording();
    }
    if (heldBeforeMain) {
        return status;
    }
    if (status != 0) {
        ::close(agent);
        return status;
    }
    if (session != nullptr ? !readRankFromSession(session, introduction) : !readRankFromMpi(introduction)) {
        readRankFromEnvironment(introduction);
    }
    if (insideBinding) {
        waitingAgent = agent;
        waitingIntroduction = introduction;
    } else {
        holdForAgent(agent, introduction);
    }
    return status;
}

template <class... Arguments>
int initialiseWorld(const char* name, Arguments... arguments) {
    return initialise([=, next = nextInitialiser<Arguments...>(name)] { return next(arguments...); });
}

int initialiseSession(const char* name, std::uintptr_t info, std::uintptr_t handler, void* session) {
    const auto next = nextInitialiser<std::uintptr_t, std::uintptr_t, void*>(name);
    return initialise([=] { return next(info, handler, session); }, session);
}

template <class... Arguments>
void initialiseInFortran(const char* name, const void* caller, Arguments... arguments) {
    const auto next = reinterpret_cast<void (*)(Arguments...)>(definitionFor(name, caller));
    const bool outermost = !std::exchange(insideBinding, true);
    next(arguments...);
    insideBinding = !outermost;
    if (outermost && waitingAgent >= 0) {
        holdForAgent(std::exchange(waitingAgent, -1), waitingIntroduction);
    }
}

// A program may ask whether its MPI has MPI_Session_init before it starts MPI.
[[gnu::constructor]] void hideMissingCallsAtOnce() {
    if (nextDefinition("PMPI_Init") != nullptr) {
        hideMissingCalls();
    }
    ::dlerror();
}

// Holds only a process that links MPI, since a wrapper script has the rank's environment variables too.
[[gnu::constructor]] void holdBeforeMain() {
    if (std::getenv(handshake::startAtMainVariable) == nullptr || !underDebugger()) {
        return;
    }
    handshake::Introduction introduction{.beforeMain = true};
    if (readRankFromEnvironment(introduction) && nextDefinition("PMPI_Init") != nullptr) {
        heldBeforeMain = true;
        const int agent = reachAgent();
        traced = true;
        openRecords();
        holdForAgent(agent, introduction);
    }
}

} // namespace
} // namespace rankdbg::preload

// NOLINTBEGIN(readability-identifier-naming): MPI's names.
extern "C" {

[[gnu::visibility("default")]] int MPI_Init(int* argc, char*** argv) {
    return rankdbg::preload::initialiseWorld("MPI_Init", argc, argv);
}

[[gnu::visibility("default")]] int PMPI_Init(int* argc, char*** argv) {
    return rankdbg::preload::initialiseWorld("PMPI_Init", argc, argv);
}

[[gnu::visibility("default")]] int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
    return rankdbg::preload::initialiseWorld("MPI_Init_thread", argc, argv, required, provided);
}

[[gnu::visibility("default")]] int PMPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
    return rankdbg::preload::initialiseWorld("PMPI_Init_thread", argc, argv, required, provided);
}

[[gnu::visibility("default")]] int MPI_Session_init(std::uintptr_t info, std::uintptr_t handler,
                                                    void* session) {
    return rankdbg::preload::initialiseSession("MPI_Session_init", info, handler, session);
}

[[gnu::visibility("default")]] int PMPI_Session_init(std::uintptr_t info, std::uintptr_t handler,
                                                     void* session) {
    return rankdbg::preload::initialiseSession("PMPI_Session_init", info, handler, session);
}

// `ending` is the suffix that the Fortran compiler, or mpi_f08, adds to the name.
#define RANKDBG_FORTRAN_INIT(ending)                                                                         \
    [[gnu::visibility("default")]] void mpi_init##ending(void* error) {                                      \
        rankdbg::preload::initialiseInFortran("mpi_init" #ending, __builtin_return_address(0), error);       \
    }                                                                                                        \
    [[gnu::visibility("default")]] void mpi_init_thread##ending(void* required, void* provided,              \
                                                                void* error) {                               \
        rankdbg::preload::initialiseInFortran("mpi_init_thread" #ending, __builtin_return_address(0),        \
                                              required, provided, error);                                    \
    }                                                                                                        \
    [[gnu::visibility("default")]] void mpi_session_init##ending(void* info, void* handler, void* session,   \
                                                                 void* error) {                              \
        rankdbg::preload::initialiseInFortran("mpi_session_init" #ending, __builtin_return_address(0), info, \
                                              handler, session, error);                                      \
    }

RANKDBG_FORTRAN_INIT(_)
RANKDBG_FORTRAN_INIT(__)
RANKDBG_FORTRAN_INIT(_f08_)
}
// NOLINTEND(readability-identifier-naming)
