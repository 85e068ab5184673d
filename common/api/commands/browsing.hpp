// The commands that read the program's files, and so need no job.
#pragma once

#include "api/commands/traits.hpp"

namespace rankdbg::command {

constexpr Traits ofBrowsing = {.needsJob = false, .mayOvertake = true};

struct ListFiles {
    static constexpr std::string_view name = "files";
    static constexpr Traits traits = ofBrowsing;
    using Reply = reply::Files;
};
BOOST_DESCRIBE_STRUCT(ListFiles, (), ())

// The functions, modules and types whose names match loosely, the likeliest first.
struct FindSymbols {
    static constexpr std::string_view name = "symbols";
    static constexpr Traits traits = ofBrowsing;
    using Reply = reply::Symbols;
    std::string text;
    int most = 100;
};
BOOST_DESCRIBE_STRUCT(FindSymbols, (), (text, most))

// What one file defines outside its procedures, by line.
struct ListOutline {
    static constexpr std::string_view name = "outline";
    static constexpr Traits traits = ofBrowsing;
    using Reply = reply::Symbols;
    std::string path;
};
BOOST_DESCRIBE_STRUCT(ListOutline, (), (path))

// What a name may mean where it is written.
struct FindDefinition {
    static constexpr std::string_view name = "definition";
    static constexpr Traits traits = ofBrowsing;
    using Reply = reply::Symbols;
    std::string text;
    std::string path;
    int line = 0;
    bool member = false; // it follows a %, a dot or an arrow
};
BOOST_DESCRIBE_STRUCT(FindDefinition, (), (text, path, line, member))

// The variables of modules, namespaces, classes and files.
struct ListGlobals {
    static constexpr std::string_view name = "globals";
    static constexpr Traits traits = ofBrowsing;
    using Reply = reply::Symbols;
};
BOOST_DESCRIBE_STRUCT(ListGlobals, (), ())

struct SearchSources {
    static constexpr std::string_view name = "search";
    static constexpr Traits traits = ofBrowsing;
    using Reply = reply::Matches;
    std::string text;
    bool matchCase = false;
    bool wholeWords = false;
};
BOOST_DESCRIBE_STRUCT(SearchSources, (), (text, matchCase, wholeWords))

} // namespace rankdbg::command
