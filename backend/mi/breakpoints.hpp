// The breakpoints, watchpoints and catchpoints of one GDB.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Command;
class Connection;
struct Reply;

class Breakpoints {
public:
    explicit Breakpoints(Connection& connection) : connection_(connection) {}

    // Pending if no loaded code has the location. It has sites in every process of this GDB. GDB
    // explains a missing function by the program of `inferior`.
    Task<Result<Breakpoint>> insert(std::string location, InferiorId inferior, bool enabled = true);
    // It has a site in that process alone.
    Task<Result<BreakpointNumber>> insertAt(InferiorId inferior, Address address);
    // It stops only a function that the C++ standard library has called, and leaves other steps undisturbed.
    Task<Result<Breakpoint>> insertCallback(std::string location);
    Task<Result<Breakpoint>> read(BreakpointNumber number);
    Task<Result<>> enableSites(BreakpointNumber number, std::vector<int> indices, bool enabled);
    Task<Result<>> remove(BreakpointNumber number);
    // Enabled, with no condition and no ignore count.
    void makePlain(BreakpointNumber number);
    Task<Result<std::vector<Breakpoint>>> list();
    // These two are for the thread's process alone. `pointer` is a convenience variable.
    Task<Result<BreakpointNumber>> watchTarget(ThreadId thread, std::string pointer,
                                               std::optional<Access> access = {});
    Task<Result<BreakpointNumber>> catchSyscalls(ThreadId thread, std::string names);
    // Whether the expression can be parsed at that address of the thread's process.
    Task<Result<>> checkExpression(ThreadId thread, Address address, std::string expression);

    // GDB cannot write into a process that is ending. If there is one, this is done with true when it has
    // ended.
    std::function<Task<bool>()> awaitEndingProcess;

private:
    // Sends a command that makes a breakpoint, with no thread selected.
    Task<Result<Reply>> create(Command command);
    Task<Result<Breakpoint>> insertAtPrompt(std::string location, InferiorId inferior, bool enabled);

    Connection& connection_;
};

} // namespace rankdbg::mi
