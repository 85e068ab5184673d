// The commands that look at frames, threads and sources.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

// With `full`, the frames inside MPI are shown too.
struct Where {
    static constexpr std::string_view name = "where";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Stacks;
    bool full = false;
    std::optional<int> count; // only so many inner frames, or outer ones if it is negative
    bool locals = false;      // each frame's variables too
};
BOOST_DESCRIBE_STRUCT(Where, (), (full, count, locals))

// Selects the frame at `level` if given, then moves `up` frames outwards (inwards if negative).
struct SelectFrame {
    static constexpr std::string_view name = "frame";
    static constexpr Traits traits = {.selects = true};
    using Reply = reply::FrameChoice;
    std::optional<int> level;
    int up = 0;
};
BOOST_DESCRIBE_STRUCT(SelectFrame, (), (level, up))

// With `all`, the helper threads of MPI and other libraries too.
struct ListThreads {
    static constexpr std::string_view name = "threads";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Threads;
    bool all = false;
};
BOOST_DESCRIBE_STRUCT(ListThreads, (), (all))

// Without a thread it shows the selected one.
struct SelectThread {
    static constexpr std::string_view name = "thread";
    static constexpr Traits traits = {.selects = true};
    using Reply = reply::ThreadChoice;
    std::optional<int> thread;
};
BOOST_DESCRIBE_STRUCT(SelectThread, (), (thread))

struct List {
    static constexpr std::string_view name = "list";
    static constexpr Traits traits = {.looks = true};
    using Reply = reply::Sources;
    std::optional<std::string> location;
};
BOOST_DESCRIBE_STRUCT(List, (), (location))

// A whole source file, read where the session runs.
struct ReadSource {
    static constexpr std::string_view name = "source";
    static constexpr Traits traits = {.needsJob = false, .mayOvertake = true};
    using Reply = reply::Sources;
    std::string path;
};
BOOST_DESCRIBE_STRUCT(ReadSource, (), (path))

// The program's source files.
struct ListSources {
    static constexpr std::string_view name = "sources";
    static constexpr Traits traits = {};
    using Reply = reply::Listing;
};
BOOST_DESCRIBE_STRUCT(ListSources, (), ())

// Puts the folders first among those that are searched for sources. With none it empties the list.
struct Directory {
    static constexpr std::string_view name = "directory";
    static constexpr Traits traits = {.mayOvertake = true};
    using Reply = reply::None;
    std::vector<std::string> folders;
};
BOOST_DESCRIBE_STRUCT(Directory, (), (folders))

// Without `to` it removes the rule for `from`, and without either every rule.
struct SubstitutePath {
    static constexpr std::string_view name = "substitute-path";
    static constexpr Traits traits = {.mayOvertake = true};
    using Reply = reply::None;
    std::optional<std::string> from;
    std::optional<std::string> to;
    bool fallback = false; // the rule is only for files that are missing, and may name a single file
};
BOOST_DESCRIBE_STRUCT(SubstitutePath, (), (from, to, fallback))

} // namespace rankdbg::command
