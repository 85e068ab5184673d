// The rules of MPI's thread levels.
#pragma once

#include "checks/mpi/checkers.hpp"

namespace rankdbg::check {

// Call it on the thread that has initialised MPI.
void noteMainThread();

// Checks that this thread may make the call now, and counts the thread as inside MPI for its own lifetime.
class ThreadInCall {
public:
    explicit ThreadInCall(const Call& call);
    ~ThreadInCall();
    ThreadInCall(const ThreadInCall&) = delete;
    ThreadInCall& operator=(const ThreadInCall&) = delete;

private:
    bool outermost_;
};

bool isAloneInMpi();

// The first time that a team of threads passes a call, each waits a moment there. So two that nothing keeps
// apart are seen together, even if the call itself is quick.
void lingerAmongThreads(const Call& call);

// Whether a buffer lay on this thread's stack, in a function that has returned by the time of this call.
bool hasLeftStack(const Call& call, Word buffer, Word stackThen);

} // namespace rankdbg::check
