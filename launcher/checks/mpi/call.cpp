#include "checks/mpi/call.hpp"

#include "checks/mpi/heap_blocks.hpp"

#include <atomic>
#include <sched.h>

namespace rankdbg::check {
namespace {

std::atomic<bool> checksLocked = false;

#define RANKDBG_LOCAL_CHECKER(name, fortran, checker, letters) checker,
constexpr std::array<Checker, localNames.size()> localCheckers = {
    RANKDBG_LOCAL_CALLS(RANKDBG_LOCAL_CHECKER, RANKDBG_LOCAL_CHECKER)};
#undef RANKDBG_LOCAL_CHECKER

} // namespace

void lockChecks() {
    while (checksLocked.exchange(true, std::memory_order_acquire)) {
        ::sched_yield();
    }
    insideChecks = true;
}

void unlockChecks() {
    insideChecks = false;
    checksLocked.store(false, std::memory_order_release);
}

int Call::forward() {
    unlockChecks();
    const int status = callWith(next, words);
    lockChecks();
    if (postponed && status == 0) {
        postponed();
    }
    return status;
}

bool Call::require(int at, const char* what) {
    if (word(at) == 0) {
        reject([&] { return format("gets a null pointer for %s, its argument %d.", what, at + 1); });
    }
    return word(at) != 0;
}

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

} // namespace rankdbg::check
