// An MPI_Irecv whose wildcard was replaced by the saved source and tag would hang a run that takes another
// course. So it can be taken back: it is cancelled and posted again as the program wrote it, and the new
// request stands in for the one that the program holds.
#pragma once

#include "checks/calls/call.hpp"

namespace rankdbg::check {

// After the call. `written` are its arguments as the program gave them.
void noteDirected(const Call& call, const Words& written);
bool isDirected(Word request);
void takeBackDirected();

Word standInFor(Word request);
// Makes a call that has `count` requests at this argument.
int forwardWithStandIns(Call& call, int at, int count);

} // namespace rankdbg::check
