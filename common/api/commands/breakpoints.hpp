// The commands that set and change breakpoints.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

// Give a location as typed at the prompt, or a file and line. With neither it is the current line.
// The location of a watchpoint is its expression, and that of a system call catchpoint the calls' names.
struct Break {
    static constexpr std::string_view name = "break";
    static constexpr Traits traits = {.looks = true, .needsProcesses = true};
    using Reply = reply::Breakpoints;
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
    std::optional<int> ignore; // each rank passes so many hits first
};
BOOST_DESCRIBE_STRUCT(Break, (),
                      (location, file, line, condition, stop, temporary, kind, expressions, access, enabled,
                       ignore))

// In Delete and Enable, no breakpoints means all of them.
struct Delete {
    static constexpr std::string_view name = "delete";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::vector<BreakpointId> breakpoints;
};
BOOST_DESCRIBE_STRUCT(Delete, (), (breakpoints))

struct Enable {
    static constexpr std::string_view name = "enable";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::vector<BreakpointId> breakpoints;
    bool enabled = true;
};
BOOST_DESCRIBE_STRUCT(Enable, (), (breakpoints, enabled))

struct Ignore {
    static constexpr std::string_view name = "ignore";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    BreakpointId breakpoint;
    int count = 0;
};
BOOST_DESCRIBE_STRUCT(Ignore, (), (breakpoint, count))

struct ListBreakpoints {
    static constexpr std::string_view name = "breakpoints";
    static constexpr Traits traits = {};
    using Reply = reply::Breakpoints;
};
BOOST_DESCRIBE_STRUCT(ListBreakpoints, (), ())

// Without a condition the breakpoint becomes unconditional.
struct SetCondition {
    static constexpr std::string_view name = "condition";
    static constexpr Traits traits = {};
    using Reply = reply::Breakpoints;
    BreakpointId breakpoint;
    std::optional<std::string> condition;
};
BOOST_DESCRIBE_STRUCT(SetCondition, (), (breakpoint, condition))

// A breakpoint on each function whose name matches the regular expression.
struct BreakMatching {
    static constexpr std::string_view name = "rbreak";
    static constexpr Traits traits = {.needsProcesses = true};
    using Reply = reply::Breakpoints;
    std::string pattern;
    std::optional<std::string> file;
};
BOOST_DESCRIBE_STRUCT(BreakMatching, (), (pattern, file))

struct SaveBreakpoints {
    static constexpr std::string_view name = "save-breakpoints";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::string file;
};
BOOST_DESCRIBE_STRUCT(SaveBreakpoints, (), (file))

} // namespace rankdbg::command
