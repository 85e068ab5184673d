#include "checks/calls/call.hpp"

#include <atomic>
#include <sched.h>

namespace rankdbg::check {
namespace {

std::atomic<bool> checksLocked = false;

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

} // namespace rankdbg::check
