// The function that checks each kind of call.
#pragma once

#include "checks/calls/call.hpp"

namespace rankdbg::check {

using Checker = int (*)(Call&);
Checker checkerOf(Id id);

// by_letters.cpp
// Checks the arguments that the letters describe, makes the call, and notes what it has made.
int checkAs(Call& call, const char* letters);
// The first half of that. False if an argument is invalid.
bool checkArguments(Call& call, const char* letters);
int checkByLetters(Call& call);
int checkInquiry(Call& call);
int checkFileCall(Call& call);
int checkSubgroup(Call& call);
int checkShift(Call& call);
// handles.cpp
int checkFree(Call& call);
// communicators.cpp
int checkNewComm(Call& call);
int checkParent(Call& call);
// error_handlers.cpp
int checkSetHandler(Call& call);
int checkGetHandler(Call& call);
// lifetime.cpp
int checkFinalize(Call& call);
// data
int checkNewType(Call& call);
int checkCommit(Call& call);
int checkTypeContents(Call& call);
int checkLocalReduction(Call& call);
// messages
int checkSend(Call& call);
int checkAttach(Call& call);
int checkReceive(Call& call);
int checkExchange(Call& call);
int checkProbe(Call& call);
int checkMatchedReceive(Call& call);
int checkCompletion(Call& call);
int checkPeek(Call& call);
int checkStart(Call& call);
int checkRelease(Call& call);
int checkPartitioned(Call& call);
// collectives
int checkCollective(Call& call);
// windows
int checkNewWindow(Call& call);
int checkFreeWindow(Call& call);
int checkWindowHandler(Call& call);
int checkFence(Call& call);
int checkLock(Call& call);
int checkFlush(Call& call);
int checkEpoch(Call& call);
int checkAccess(Call& call);

} // namespace rankdbg::check
