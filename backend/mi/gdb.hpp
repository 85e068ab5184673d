// One GDB in non-stop mode, attached to any number of processes, behind typed calls.
// GDB carries out calls in the order in which they were made, so a caller need not await each one.
#pragma once

#include "io/fd.hpp"
#include "io/loop.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;
class EventDecoder;

enum class Move { Continue, Next, Step, Until, Finish, StepInstruction, NextInstruction };

// Whether `step` counts a function of this name to the C++ standard library.
bool inStandardLibrary(std::string_view function);

// An expression that has been evaluated once.
struct Held {
    std::optional<std::string> scalar; // its value, if that is a number, a pointer or the like
    std::string text;                  // otherwise, what reads the value with no further side effect
    std::string className;             // without typedefs; empty for an array
};

struct Shown {
    std::string text;
    std::optional<std::string> printerFailure; // a pretty-printer threw, and left a blank in the text
};

class Gdb {
public:
    Gdb(io::Loop& loop, const std::string& program, const std::optional<std::string>& logFile,
        Observer& observer);
    ~Gdb();

    // Makes room for a process, and reads its program's symbols ahead of the attach.
    Task<Result<InferiorId>> addInferior(std::string program);
    // Done before the threads have stopped: wait for each one's halt. It reads no library's symbols.
    Task<Result<>> attach(InferiorId inferior, int pid);
    // Its threads start, and never report a halt.
    Task<Result<>> openCore(InferiorId inferior, const std::string& path);
    Task<Result<>> readLibraries(ThreadId thread, const std::vector<std::string>& paths);
    Task<Result<>> detach(InferiorId inferior);
    // Leaves its breakpoints in the processes: only for when those are dead or detached.
    void kill();
    // Counts GDB as gone once it has been suspended for that long.
    void giveUpIfSuspended(io::Duration limit);

    // Finish leaves the context's frame. `refused` is called if the thread does not move after all.
    // Until may name an address in the thread's function to run to.
    void move(Context context, Move move, const std::function<void(const Error&)>& refused,
              std::optional<Address> to = {});
    // Whether a `skip` entry makes `step` pass over the C++ standard library, as one does at first.
    Task<bool> skipsStandardLibrary();
    void interrupt(ThreadId thread);

    // The threads by their kernel ids.
    Task<Result<std::map<int, ThreadId>>> threadsOf(InferiorId inferior);
    Task<Result<std::vector<CodePoint>>> stack(ThreadId thread, int limit);
    Task<Result<int>> stackDepth(ThreadId thread);
    // The line that holds the point's very address, if that is in the point's file.
    Task<std::optional<int>> lineAt(ThreadId thread, CodePoint point);
    // It works while the process runs, and after it has exited.
    Task<Place> placeAt(InferiorId inferior, Address address);
    Task<Result<std::vector<Local>>> locals(Context context);
    Task<Result<std::string>> evaluate(Context context, std::string expression,
                                       Language language = Language::OfFrame);
    // `asAtPrompt` follows dynamic types, and with Python the members that are references.
    Task<Result<Shown>> show(Context context, std::string expression, std::optional<char> format,
                             bool asAtPrompt = false);
    // Defines the functions of python/operators.py, which `hold` needs too. False if GDB has no Python.
    Task<bool> defineOperators();
    // `repeatable`: the expression itself may serve as the text. `formatted`: a scalar gets a text too.
    // `keepAs` is a convenience variable for the value, or empty.
    Task<Result<Held>> hold(Context context, std::string expression, bool repeatable, bool formatted,
                            std::string keepAs);
    void allowCalls(bool allowed);
    // With `unrolled`, typedefs are resolved and structures spelled out.
    Task<Result<std::string>> typeOf(Context context, std::string expression, bool unrolled = false);
    // A page of the children of the value that `path` leads to, child by child, from the expression.
    Task<Result<std::vector<Child>>> children(Context context, std::string expression, std::vector<int> path,
                                              int first, int count);
    Task<Result<std::string>> readMemory(ThreadId thread, Address address, std::size_t size);
    Task<Result<>> writeMemory(ThreadId thread, Address address, std::string_view bytes);
    // What a command of GDB's own prompt printed, warnings included.
    Task<Result<std::string>> runForUser(Context context, std::string line);

    Task<bool> hasSymbol(ThreadId thread, std::string name);
    Task<std::optional<Address>> functionStart(ThreadId thread, Address address);

    // Pending if no loaded code has the location. It has sites in every process of this GDB.
    Task<Result<Breakpoint>> insertBreakpoint(std::string location, bool enabled = true);
    // It has a site in that process alone.
    Task<Result<BreakpointNumber>> insertBreakpointAt(InferiorId inferior, Address address);
    // It stops only a function that the C++ standard library has called, and leaves other steps undisturbed.
    Task<Result<Breakpoint>> insertCallbackBreakpoint(std::string location);
    Task<Result<Breakpoint>> readBreakpoint(BreakpointNumber number);
    Task<Result<>> enableSites(BreakpointNumber number, std::vector<int> indices, bool enabled);
    Task<Result<>> deleteBreakpoint(BreakpointNumber number);
    // Enabled, with no condition and no ignore count.
    void makePlain(BreakpointNumber number);
    Task<Result<std::vector<Breakpoint>>> listBreakpoints();
    // These two are for the thread's process alone. `pointer` is a convenience variable.
    Task<Result<BreakpointNumber>> watchTarget(ThreadId thread, std::string pointer,
                                               std::optional<Access> access = {});
    Task<Result<BreakpointNumber>> catchSyscalls(ThreadId thread, std::string names);
    // Whether the expression can be parsed at that address of the thread's process.
    Task<Result<>> checkExpression(ThreadId thread, Address address, std::string expression);

    Task<Result<std::vector<std::string>>> sourceFiles(ThreadId thread);
    // The ways to finish the last word of an expression, or of a location.
    Task<Result<std::vector<std::string>>> complete(Context context, std::string text, bool location);

    // What the commands of these names print at GDB's own prompt.
    Task<Result<MemoryListing>> examine(Context context, std::string format, Address address);
    Task<Result<std::string>> disassemble(Context context, std::string modifiers, std::vector<Address> range);
    Task<Result<std::string>> info(Context context, std::string subject, std::string argument);
    // The functions with debug information whose names match the regular expression.
    Task<Result<std::vector<Symbol>>> functionsMatching(ThreadId thread, std::string pattern);
    // These three are for every process of this GDB, stopped or not.
    Task<Result<std::string>> skip(std::vector<std::string> words);
    Task<Result<std::string>> listSkips();
    Task<Result<std::string>> handleSignals(std::vector<std::string> signals,
                                            std::vector<std::string> actions);

private:
    Task<Result<std::string>> console(ThreadId thread, std::string line);

    void readNewLibraries(bool automatically);

    std::unique_ptr<EventDecoder> events_;
    std::unique_ptr<Connection> connection_;
    std::vector<io::Fd> cores_; // GDB closes and reopens them as it likes
    bool callsAllowed_ = true;
    bool readsLibraries_ = true;
    bool anyRan_ = false;
    bool operatorsSent_ = false;
    std::optional<bool> hasOperators_;
};

} // namespace rankdbg::mi
