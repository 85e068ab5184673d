// What GDB says and is told, free of MI's syntax.
#pragma once

#include "api/stops.hpp"
#include "base/result.hpp"

#include <cstdint>
#include <map>

namespace rankdbg::mi {

using InferiorId = Id<struct InferiorTag>;
using ThreadId = Id<struct ThreadTag>;
using BreakpointNumber = Id<struct BreakpointNumberTag>;
using Address = std::uint64_t;

// Where a command applies. GDB's own selection changes under us, so every command names its own.
struct Context {
    ThreadId thread;
    int frame = 0;
};

enum class Language { OfFrame, C };

struct CodePoint {
    Address address = 0;
    Place place;
};

struct Library {
    std::string path;
    Address from = 0;
    Address to = 0;
};

struct Halt {
    enum class Cause { Request, Breakpoint, StepEnd, Returned, Signal, Watchpoint };
    Cause cause = Cause::Request; // an attach or an interrupt
    ThreadId thread;
    CodePoint at;
    std::optional<std::string> signal;
    std::optional<std::string> returned;
    std::optional<BreakpointNumber> watchpoint; // a Watchpoint has one of these two
    std::optional<std::string> syscall;
    bool signalRequested = false; // by the user's `handle`
    bool mayBeFatal = false;      // a signal at which GDB stops unasked
};

struct BreakpointSite {
    int index = 1; // GDB's M in N.M, which changes when libraries come and go
    InferiorId inferior;
    CodePoint at;
    bool enabled = true;
};

struct Breakpoint {
    BreakpointNumber number;
    std::vector<BreakpointSite> sites;
    std::optional<Error> whyPending; // GDB's words, when it is inserted with no site
};

struct Local {
    std::string name;
    std::optional<std::string> value; // absent for arrays and structures, which may be huge
    std::string type;
    bool argument = false;
};

// A member of a structure, or what a pretty-printer shows of a container.
struct Child {
    std::string name;
    std::string value;
    std::string type;
    std::string expression; // empty below a pretty-printer
    bool expandable = false;
};

struct Symbol {
    std::string name;
    Place place;
};

struct MemoryListing {
    std::string text;
    std::optional<Address> next; // of what follows it
};

// What happens without being asked. Calls come in the order in which GDB reported them.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void threadStarted(InferiorId inferior, ThreadId thread) = 0;
    virtual void threadEnded(ThreadId thread) = 0;
    virtual void threadResumed(ThreadId /*thread*/) {}
    virtual void threadHalted(const Halt& halt) = 0;
    virtual void processEnded(InferiorId inferior, const Exit& exit) = 0;
    virtual void libraryLoaded(InferiorId inferior, const Library& library) = 0;
    virtual void libraryUnloaded(InferiorId inferior, const std::string& path) = 0;
    virtual void breakpointChanged(const Breakpoint& breakpoint) = 0;
    virtual void gdbEnded(const std::string& reason) = 0;
};

} // namespace rankdbg::mi
