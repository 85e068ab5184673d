// The start of the checks after MPI_Init, and the last ones in MPI_Finalize.

#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/data/loans.hpp"
#include "checks/mpi/error_handlers.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/messages/receives.hpp"
#include "checks/mpi/messages/requests.hpp"
#include "checks/mpi/threads.hpp"
#include "checks/mpi/windows/windows.hpp"

namespace rankdbg::check {
namespace {

Call* finalizeCall = nullptr;

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, and their callbacks may still communicate and
// free handles. Ours is the oldest, so it is deleted last.
int finishChecks(Word /*comm*/, int /*key*/, void* /*value*/, void* /*extra*/) {
    if (finalizeCall == nullptr) {
        return 0;
    }
    lockChecks();
    Call& call = *finalizeCall;
    reportOpenRequests(call);
    reportOpenWindows(call);
    reportLeakedHandles();
    endVotes(call);
    endMessages(call);
    endFindings();
    stage = Stage::Closing;
    unlockChecks();
    return 0;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): preload::beginChecksSymbol
extern "C" [[gnu::visibility("default")]] void rankdbg_begin_checks(bool hasWorld) {
    if (!findLibrary(hasWorld, "--check-mpi checks nothing")) {
        return;
    }
    lockChecks();
    noteMainThread();
    beginHandles();
    beginComms();
    library.twin = makeTwin(*worldComm())->handle;
    replaceDefaultHandlers();
    beginLoans();
    beginVotes();
    beginNotes();
    const auto copy = +[](Word, int, void*, void*, void*, int* copied) { return *copied = 0; };
    int key = 0;
    real<"PMPI_Comm_create_keyval">(copy, finishChecks, &key, nullptr);
    real<"PMPI_Comm_set_attr">(library.self, key, nullptr);
    real<"PMPI_Comm_free_keyval">(&key);
    stage = Stage::Running;
    unlockChecks();
}

int checkFinalize(Call& call) {
    finalizeCall = &call;
    const int status = call.forward();
    finalizeCall = nullptr;
    stage = Stage::Finalized;
    return status;
}

} // namespace rankdbg::check
