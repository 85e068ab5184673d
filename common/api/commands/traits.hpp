// What the session and its clients need to know of a command without knowing the command.
//
// Each command declares `traits`, its `Reply`, and as `name` the "request" field of its JSON.
#pragma once

#include "api/replies.hpp"

namespace rankdbg {

struct Traits {
    bool needsJob = true;        // it waits until the ranks are attached, and until their stops have settled
    bool looks = false;          // it reads stopped ranks, in the frame and thread that the request may name
    bool selects = false;        // it may change the selected frame or thread
    bool needsProcesses = false; // core files cannot serve it
    bool changesProgram = false; // it may assign, or call the program's functions
    bool resumes = false;
    bool waits = false;       // it spends its time waiting for stops, so a snapshot may be taken meanwhile
    bool endsWait = false;    // a request that waits right ahead of it gives way
    bool mayOvertake = false; // it needs no rank, so a request may have it answered out of turn
};

} // namespace rankdbg
