// The typed commands that look into data, threads and failures.
#pragma once

#include "api/answer.hpp"

namespace rankdbg::command {

struct Assign {
    static constexpr std::string_view name = "assign";
    std::string expression; // such as "n = 3"
};
BOOST_DESCRIBE_STRUCT(Assign, (), (expression))

struct Compare {
    static constexpr std::string_view name = "compare";
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(Compare, (), (expression))

struct Stats {
    static constexpr std::string_view name = "stats";
    std::string expression;
};
BOOST_DESCRIBE_STRUCT(Stats, (), (expression))

struct Dump {
    static constexpr std::string_view name = "dump";
    std::string expression;
    std::string file;
};
BOOST_DESCRIBE_STRUCT(Dump, (), (expression, file))

// One page of a value's components or elements.
struct Expand {
    static constexpr std::string_view name = "expand";
    std::string expression;
    std::int64_t first = 0;
    int count = 100;
};
BOOST_DESCRIBE_STRUCT(Expand, (), (expression, first, count))

// The numbers of an array of one or two dimensions, thinned evenly if there are more than `most`.
struct Slice {
    static constexpr std::string_view name = "slice";
    std::string expression;
    int most = 4096;
};
BOOST_DESCRIBE_STRUCT(Slice, (), (expression, most))

// With `all`, the helper threads of MPI and other libraries too.
struct ListThreads {
    static constexpr std::string_view name = "threads";
    bool all = false;
};
BOOST_DESCRIBE_STRUCT(ListThreads, (), (all))

// Without a thread it shows the selected one.
struct SelectThread {
    static constexpr std::string_view name = "thread";
    std::optional<int> thread;
};
BOOST_DESCRIBE_STRUCT(SelectThread, (), (thread))

struct ListFailures {
    static constexpr std::string_view name = "failures";
};
BOOST_DESCRIBE_STRUCT(ListFailures, (), ())

// Whose output is shown: a rank set, or "none". Without one it says whose.
struct FilterOutput {
    static constexpr std::string_view name = "filter-output";
    std::optional<std::string> set;
};
BOOST_DESCRIBE_STRUCT(FilterOutput, (), (set))

struct RawGdb {
    static constexpr std::string_view name = "gdb";
    std::string text;
};
BOOST_DESCRIBE_STRUCT(RawGdb, (), (text))

} // namespace rankdbg::command
