// Our error handler stands in for a communicator's default one, which would end the job before a check could
// say why a receive has failed. The default one runs when the checks of the call are done.
#pragma once

#include "checks/mpi/checkers.hpp"

namespace rankdbg::check {

void replaceDefaultHandlers();
bool isDefaultHandler(Word handler);

struct DeferredError {
    bool wanted = false;
    Word comm = 0;
    int code = 0;
};

// These two surround a checked call. The second takes what the first has given.
DeferredError deferErrors();
void raiseDeferredError(DeferredError outer);

} // namespace rankdbg::check
