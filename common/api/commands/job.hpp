// The commands that choose ranks, and those about the job as a whole.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

// Without a set it shows the focus.
struct Focus {
    static constexpr std::string_view name = "focus";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::optional<std::string> set;
};
BOOST_DESCRIBE_STRUCT(Focus, (), (set))

// Give a set, or a condition that picks ranks of the focus. Without a group it lists the groups.
struct NameGroup {
    static constexpr std::string_view name = "group";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::NamedGroups;
    std::optional<std::string> group;
    std::optional<std::string> set;
    std::optional<std::string> condition;
};
BOOST_DESCRIBE_STRUCT(NameGroup, (), (group, set, condition))

struct State {
    static constexpr std::string_view name = "state";
    static constexpr Traits traits = {};
    using Reply = reply::State;
};
BOOST_DESCRIBE_STRUCT(State, (), ())

struct Status {
    static constexpr std::string_view name = "status";
    static constexpr Traits traits = {};
    using Reply = reply::Statuses;
};
BOOST_DESCRIBE_STRUCT(Status, (), ())

struct ListFailures {
    static constexpr std::string_view name = "failures";
    static constexpr Traits traits = {};
    using Reply = reply::Failures;
};
BOOST_DESCRIBE_STRUCT(ListFailures, (), ())

// Whose output is shown: a rank set, or "none". Without one it says whose.
struct FilterOutput {
    static constexpr std::string_view name = "filter-output";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::optional<std::string> set;
};
BOOST_DESCRIBE_STRUCT(FilterOutput, (), (set))

struct Why {
    static constexpr std::string_view name = "why";
    static constexpr Traits traits = {};
    using Reply = reply::None;
};
BOOST_DESCRIBE_STRUCT(Why, (), ())

// With `recent`, each rank's last MPI calls instead.
struct Queues {
    static constexpr std::string_view name = "queues";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    bool recent = false;
};
BOOST_DESCRIBE_STRUCT(Queues, (), (recent))

// Each rank's environment, or its resource limits. With `match`, only the names that hold it.
struct Environment {
    static constexpr std::string_view name = "env";
    static constexpr Traits traits = {};
    using Reply = reply::Listing;
    bool limits = false;
    std::optional<std::string> match;
};
BOOST_DESCRIBE_STRUCT(Environment, (), (limits, match))

// One line for the program's standard input, or with `end` the end of it.
struct Input {
    static constexpr std::string_view name = "input";
    static constexpr Traits traits = {.needsProcesses = true};
    using Reply = reply::None;
    std::string text;
    bool end = false;
};
BOOST_DESCRIBE_STRUCT(Input, (), (text, end))

struct Restart {
    static constexpr std::string_view name = "restart";
    static constexpr Traits traits = {.needsProcesses = true, .resumes = true, .endsWait = true};
    using Reply = reply::None;
};
BOOST_DESCRIBE_STRUCT(Restart, (), ())

// Ends the program, and keeps the allocation for a restart.
struct Kill {
    static constexpr std::string_view name = "kill";
    static constexpr Traits traits = {.needsProcesses = true, .endsWait = true};
    using Reply = reply::None;
};
BOOST_DESCRIBE_STRUCT(Kill, (), ())

// Each rank's place in the largest Cartesian communicator that it has made.
struct ReadGrid {
    static constexpr std::string_view name = "grid";
    static constexpr Traits traits = {};
    using Reply = reply::Grid;
};
BOOST_DESCRIBE_STRUCT(ReadGrid, (), ())

// Ends the session. With `detach` the job runs on, as one that was attached to always does.
struct Quit {
    static constexpr std::string_view name = "quit";
    static constexpr Traits traits = {.needsJob = false, .endsWait = true};
    using Reply = reply::None;
    bool detach = false;
};
BOOST_DESCRIBE_STRUCT(Quit, (), (detach))

// The ways to finish the last word of a command line.
struct Complete {
    static constexpr std::string_view name = "complete";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Listing;
    static constexpr std::string_view separators = " \t(),[]=+*/&|!<";
    std::string text;
};
BOOST_DESCRIBE_STRUCT(Complete, (), (text))

struct Help {
    static constexpr std::string_view name = "help";
    static constexpr Traits traits = {.needsJob = false};
    using Reply = reply::None;
    std::optional<std::string> topic;
};
BOOST_DESCRIBE_STRUCT(Help, (), (topic))

} // namespace rankdbg::command
