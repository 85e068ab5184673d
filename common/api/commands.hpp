// The typed commands of the session's API. `name` is the "request" field of their JSON.
#pragma once

#include "api/data_commands.hpp"
#include "api/gdb_commands.hpp"

#include <cstdint>
#include <variant>

namespace rankdbg {

BOOST_DEFINE_ENUM_CLASS(Motion, Continue, Next, Step, Finish, Until, Advance, Stepi, Nexti)

namespace command {

// Without a set it shows the focus.
struct Focus {
    static constexpr std::string_view name = "focus";
    std::optional<std::string> set;
};
BOOST_DESCRIBE_STRUCT(Focus, (), (set))

// Give a set, or a condition that picks ranks of the focus. Without a group it lists the groups.
struct NameGroup {
    static constexpr std::string_view name = "group";
    std::optional<std::string> group;
    std::optional<std::string> set;
    std::optional<std::string> condition;
};
BOOST_DESCRIBE_STRUCT(NameGroup, (), (group, set, condition))

struct Status {
    static constexpr std::string_view name = "status";
};
BOOST_DESCRIBE_STRUCT(Status, (), ())

// Give a location as typed at the prompt, or a file and line. With neither it is the current line.
// The location of a watchpoint is its expression, and that of a system call catchpoint the calls' names.
struct Break {
    static constexpr std::string_view name = "break";
    std::optional<std::string> location;
    std::optional<std::string> file;
    std::optional<int> line;
    std::optional<std::string> condition;
    std::optional<StopMode> stop;
    bool temporary = false;
    BreakpointKind kind = BreakpointKind::Breakpoint;
    std::vector<std::string> expressions; // what a tracepoint logs
    std::optional<Access> access;
    bool enabled = true;
};
BOOST_DESCRIBE_STRUCT(Break, (),
                      (location, file, line, condition, stop, temporary, kind, expressions, access, enabled))

// In Delete and Enable, no breakpoints means all of them.
struct Delete {
    static constexpr std::string_view name = "delete";
    std::vector<BreakpointId> breakpoints;
};
BOOST_DESCRIBE_STRUCT(Delete, (), (breakpoints))

struct Enable {
    static constexpr std::string_view name = "enable";
    std::vector<BreakpointId> breakpoints;
    bool enabled = true;
};
BOOST_DESCRIBE_STRUCT(Enable, (), (breakpoints, enabled))

struct Ignore {
    static constexpr std::string_view name = "ignore";
    BreakpointId breakpoint;
    int count = 0;
};
BOOST_DESCRIBE_STRUCT(Ignore, (), (breakpoint, count))

struct ListBreakpoints {
    static constexpr std::string_view name = "breakpoints";
};
BOOST_DESCRIBE_STRUCT(ListBreakpoints, (), ())

// What breakpoints stop unless they say otherwise. Without a mode it shows the current one.
struct SetStopMode {
    static constexpr std::string_view name = "stop-mode";
    std::optional<StopMode> stop;
};
BOOST_DESCRIBE_STRUCT(SetStopMode, (), (stop))

struct Resume {
    static constexpr std::string_view name = "resume";
    Motion motion = Motion::Continue;
    std::optional<std::string> location; // for Until and Advance
    int count = 1;                       // for Next, Step, Stepi and Nexti
    bool background = false;             // return at once; stops then come as events
};
BOOST_DESCRIBE_STRUCT(Resume, (), (motion, location, count, background))

struct Interrupt {
    static constexpr std::string_view name = "interrupt";
    bool background = false;
    bool abandon = false; // also gives up the request that is under way, as Ctrl-C does
};
BOOST_DESCRIBE_STRUCT(Interrupt, (), (background, abandon))

struct Wait {
    static constexpr std::string_view name = "wait";
};
BOOST_DESCRIBE_STRUCT(Wait, (), ())

// With `full`, the frames inside MPI are shown too.
struct Where {
    static constexpr std::string_view name = "where";
    bool full = false;
    std::optional<int> count; // only so many inner frames, or outer ones if it is negative
    bool locals = false;      // each frame's variables too
};
BOOST_DESCRIBE_STRUCT(Where, (), (full, count, locals))

// Selects the frame at `level` if given, then moves `up` frames outwards (inwards if negative).
struct SelectFrame {
    static constexpr std::string_view name = "frame";
    std::optional<int> level;
    int up = 0;
};
BOOST_DESCRIBE_STRUCT(SelectFrame, (), (level, up))

struct List {
    static constexpr std::string_view name = "list";
    std::optional<std::string> location;
};
BOOST_DESCRIBE_STRUCT(List, (), (location))

// A whole source file, read where the session runs.
struct ReadSource {
    static constexpr std::string_view name = "source";
    std::string path;
};
BOOST_DESCRIBE_STRUCT(ReadSource, (), (path))

// The program's source files.
struct ListSources {
    static constexpr std::string_view name = "sources";
};
BOOST_DESCRIBE_STRUCT(ListSources, (), ())

struct Print {
    static constexpr std::string_view name = "print";
    std::string expression;
    std::optional<std::string> format; // one of GDB's letters, such as "x"
    bool calls = true;                 // may it run the program's functions? One could block in MPI
    bool history = true;               // keep the value as the next $N
};
BOOST_DESCRIBE_STRUCT(Print, (), (expression, format, calls, history))

struct Assert {
    static constexpr std::string_view name = "assert";
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(Assert, (), (expression))

BOOST_DEFINE_ENUM_CLASS(Scope, Locals, Arguments, Both)

struct Locals {
    static constexpr std::string_view name = "locals";
    Scope scope = Scope::Locals;
    std::optional<int> frame; // a level to look at instead of the selected one, which stays selected
};
BOOST_DESCRIBE_STRUCT(Locals, (), (scope, frame))

// Without an expression it shows every watch again.
struct Display {
    static constexpr std::string_view name = "display";
    std::optional<std::string> expression;
    std::optional<std::string> format; // a letter of Print, or a format of Examine
};
BOOST_DESCRIBE_STRUCT(Display, (), (expression, format))

// No watches means all of them but $rank.
struct Undisplay {
    static constexpr std::string_view name = "undisplay";
    std::vector<WatchId> watches;
};
BOOST_DESCRIBE_STRUCT(Undisplay, (), (watches))

struct Why {
    static constexpr std::string_view name = "why";
};
BOOST_DESCRIBE_STRUCT(Why, (), ())

// With `recent`, each rank's last MPI calls instead.
struct Queues {
    static constexpr std::string_view name = "queues";
    bool recent = false;
};
BOOST_DESCRIBE_STRUCT(Queues, (), (recent))

// The ways to finish the last word of a command line.
struct Complete {
    static constexpr std::string_view name = "complete";
    static constexpr std::string_view separators = " \t(),[]=+*/&|!<";
    std::string text;
};
BOOST_DESCRIBE_STRUCT(Complete, (), (text))

struct Help {
    static constexpr std::string_view name = "help";
    std::optional<std::string> topic;
};
BOOST_DESCRIBE_STRUCT(Help, (), (topic))

// Each rank's environment, or its resource limits. With `match`, only the names that hold it.
struct Environment {
    static constexpr std::string_view name = "env";
    bool limits = false;
    std::optional<std::string> match;
};
BOOST_DESCRIBE_STRUCT(Environment, (), (limits, match))

// One line for the program's standard input, or with `end` the end of it.
struct Input {
    static constexpr std::string_view name = "input";
    std::string text;
    bool end = false;
};
BOOST_DESCRIBE_STRUCT(Input, (), (text, end))

struct Restart {
    static constexpr std::string_view name = "restart";
};
BOOST_DESCRIBE_STRUCT(Restart, (), ())

// Ends the session. With `detach` the job runs on, as one that was attached to always does.
struct Quit {
    static constexpr std::string_view name = "quit";
    bool detach = false;
};
BOOST_DESCRIBE_STRUCT(Quit, (), (detach))

} // namespace command

using Command = std::variant<
    command::Focus, command::NameGroup, command::Status, command::Break, command::Delete, command::Enable,
    command::Ignore, command::ListBreakpoints, command::SetStopMode, command::Resume, command::Interrupt,
    command::Wait, command::Where, command::SelectFrame, command::List, command::ReadSource,
    command::ListSources, command::Print, command::Assert, command::Locals, command::Display,
    command::Undisplay, command::Complete, command::Assign, command::Compare, command::Stats, command::Dump,
    command::Expand, command::Slice, command::ListThreads, command::SelectThread, command::ListFailures,
    command::FilterOutput, command::RawGdb, command::Help, command::Environment, command::Input,
    command::Restart, command::Why, command::Queues, command::Quit, command::DescribeType, command::Examine,
    command::CallFunction, command::Printf, command::Disassemble, command::Info, command::ListModules,
    command::SetCondition, command::BreakMatching, command::SaveBreakpoints, command::Skip, command::Handle,
    command::Directory, command::SubstitutePath>;

struct Request {
    Command command;
    std::optional<std::string> ranks; // a rank set or group that replaces the focus for this command
};

} // namespace rankdbg
