// Whom one of the agent's breakpoints serves.
#pragma once

#include "base/ids.hpp"

#include <variant>

namespace rankdbg::agent {

// The location of an `until`, by the session's number for that query.
using UntilId = Id<struct UntilTag>;
// A function that a failing rank passes. Crashes sets these.
enum class CrashHook {
    Exit,
    QuickExit,
    Finalize,
    MpiAbort,
    OpenMpiError,
    MpichError,
    Sanitizer,
    Ubsan,
    PythonException,
    Flush,
    Check
};
// Where --start-at main stops.
enum class MainEntry { Fortran, C };

// A BreakpointId is the user's. Several breakpoints at one address are classified in this order.
using BreakpointOwner = std::variant<UntilId, CrashHook, MainEntry, BreakpointId>;

} // namespace rankdbg::agent
