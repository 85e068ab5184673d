// Blocking, nonblocking and persistent calls as one thing: something to do as it starts, and something as it
// ends.
#pragma once

#include "checks/run/story.hpp"

namespace rankdbg::check {

// It gets the call that completes the operation, and the status, which is null where the call has none.
using Finish = std::function<void(const Call&, const void* status)>;
// It gets the call that starts the operation.
using Start = std::function<Finish(Call&)>;

// `last` is the argument with the status or the request, or -1.
enum class Form { Blocking, Nonblocking, Persistent };
int carryOut(Call& call, Form form, int last, const Start& start);
Form formOfCall(const Call& call);

int followStart(Call& call);
int followRelease(Call& call);
// Waits and tests.
int followCompletion(Call& call);

// messages.cpp
int followSend(Call& call);
int followReceive(Call& call);
int followExchange(Call& call);
int followMatchedReceive(Call& call);
int followAccess(Call& call);
int followWrite(Call& call);
// collectives.cpp
int followCollective(Call& call);

} // namespace rankdbg::check
