// The commands that read and change values.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

struct Print {
    static constexpr std::string_view name = "print";
    static constexpr Traits traits = {.looks = true, .changesProgram = true};
    using Reply = reply::Values;
    std::string expression;
    std::optional<std::string> format; // one of GDB's letters, such as "x"
    bool calls = true;                 // may it run the program's functions? One could block in MPI
    bool history = true;               // keep the value as the next $N
};
BOOST_DESCRIBE_STRUCT(Print, (), (expression, format, calls, history))

struct Assert {
    static constexpr std::string_view name = "assert";
    static constexpr Traits traits = {.looks = true, .changesProgram = true};
    using Reply = reply::Assertion;
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(Assert, (), (expression))

BOOST_DEFINE_ENUM_CLASS(Scope, Locals, Arguments, Both)

struct Locals {
    static constexpr std::string_view name = "locals";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Locals;
    Scope scope = Scope::Locals;
    bool types = false;
};
BOOST_DESCRIBE_STRUCT(Locals, (), (scope, types))

// Several expressions at once, with their types. None may call or change anything.
struct Inspect {
    static constexpr std::string_view name = "inspect";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Locals;
    std::vector<std::string> expressions;
};
BOOST_DESCRIBE_STRUCT(Inspect, (), (expressions))

// Without an expression it shows every watch again.
struct Display {
    static constexpr std::string_view name = "display";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::optional<std::string> expression;
    std::optional<std::string> format; // a letter of Print, or a format of Examine
    bool calls = false;                // may it run the program's functions, at every stop?
};
BOOST_DESCRIBE_STRUCT(Display, (), (expression, format, calls))

// No watches means all of them but $rank.
struct Undisplay {
    static constexpr std::string_view name = "undisplay";
    static constexpr Traits traits = {};
    using Reply = reply::None;
    std::vector<WatchId> watches;
};
BOOST_DESCRIBE_STRUCT(Undisplay, (), (watches))

struct Assign {
    static constexpr std::string_view name = "assign";
    static constexpr Traits traits = {.looks = true, .needsProcesses = true, .changesProgram = true};
    using Reply = reply::Values;
    std::string expression; // such as "n = 3"
};
BOOST_DESCRIBE_STRUCT(Assign, (), (expression))

struct Compare {
    static constexpr std::string_view name = "compare";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Compared;
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(Compare, (), (expression))

struct Stats {
    static constexpr std::string_view name = "stats";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Summaries;
    std::string expression;
    std::vector<std::string> shape; // as in ArrayView
    bool locate = false;            // each rank also says where its extremes are
};
BOOST_DESCRIBE_STRUCT(Stats, (), (expression, shape, locate))

struct Dump {
    static constexpr std::string_view name = "dump";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Values;
    std::string expression;
    std::string file;
};
BOOST_DESCRIBE_STRUCT(Dump, (), (expression, file))

// One page of a value's components or elements.
struct Expand {
    static constexpr std::string_view name = "expand";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Parts;
    std::string expression;
    std::int64_t first = 0;
    int count = 100;
    bool types = false;
};
BOOST_DESCRIBE_STRUCT(Expand, (), (expression, first, count, types))

// The numbers of an array of one or two dimensions, thinned evenly if there are more than `most`.
// With a view, the array may have more dimensions.
struct Slice {
    static constexpr std::string_view name = "slice";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Sections;
    std::string expression;
    int most = 4096;
    std::optional<ArrayView> view;
};
BOOST_DESCRIBE_STRUCT(Slice, (), (expression, most, view))

struct CallFunction {
    static constexpr std::string_view name = "call";
    static constexpr Traits traits = {.looks = true, .needsProcesses = true, .changesProgram = true};
    using Reply = reply::Values;
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(CallFunction, (), (expression))

struct Printf {
    static constexpr std::string_view name = "printf";
    static constexpr Traits traits = {.looks = true, .changesProgram = true};
    using Reply = reply::Values;
    std::string format; // its backslash escapes are already resolved
    std::vector<std::string> expressions;
};
BOOST_DESCRIBE_STRUCT(Printf, (), (format, expressions))

} // namespace rankdbg::command
