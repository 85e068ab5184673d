#include "checks/mpi/checkers.hpp"

#include "checks/mpi/data/incoming.hpp"
#include "checks/mpi/error_handlers.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/threads.hpp"

namespace rankdbg::check {
namespace {

#define RANKDBG_LOCAL_CHECKER(name, fortran, checker, letters) checker,
constexpr std::array<Checker, localNames.size()> localCheckers = {
    RANKDBG_LOCAL_CALLS(RANKDBG_LOCAL_CHECKER, RANKDBG_LOCAL_CHECKER)};
#undef RANKDBG_LOCAL_CHECKER

} // namespace

Checker checkerOf(Id id) {
    if (!isRecorded(id)) {
        return localCheckers[static_cast<std::size_t>(id) - mpi::callSpecs.size()];
    }
    using enum mpi::Role;
    switch (specOf(id).role) {
    case Send:
    case PrepareSend:
        return checkSend;
    case Receive:
    case PrepareReceive:
        return checkReceive;
    case Exchange:
        return checkExchange;
    case Probe:
    case TryProbe:
        return checkProbe;
    case Wait:
    case Test:
        return checkCompletion;
    case Start:
        return checkStart;
    case Cancel:
    case FreeRequest:
        return checkRelease;
    case Collective:
    case PrepareCollective:
        return checkCollective;
    case NameComm:
        return [](Call& call) { return checkAs(call, "c*"); };
    case FreeComm:
        return checkFree;
    case OpenFile:
    case OnFile:
    case AloneOnFile:
    case CloseFile:
        return checkFileCall;
    case MakeWindow:
        return checkNewWindow;
    case OnWindow:
        return checkFence;
    case Lock:
    case Unlock:
        return checkLock;
    case Flush:
        return checkFlush;
    case Epoch:
        return checkEpoch;
    case FreeWindow:
        return checkFreeWindow;
    case Finalize:
        return checkFinalize;
    default:
        return id == Id::Mrecv ? checkMatchedReceive : id == Id::Buffer_detach ? checkAttach : checkNewComm;
    }
}

int handleCall(Call& call) {
    const auto outerError = deferErrors();
    lockChecks();
    ++call.site->passes;
    int status = 0;
    if (stage == Stage::Finalized) {
        call.error(Kind::InvalidArgument,
                   [&] { return format("%s is called after MPI_Finalize.", call.name()); });
        status = call.forward();
    } else {
        const ThreadInCall inside(call);
        Incoming::lookAtAll(false);
        status = checkerOf(call.id)(call);
        Incoming::lookAtAll(true);
    }
    unlockChecks();
    raiseDeferredError(outerError);
    return status;
}

void noteInternalCall(Id id, const Words& words) {
    if (checkerOf(id) == checkFree) {
        noteUnseenFree(id, words[0]);
    }
}

} // namespace rankdbg::check
