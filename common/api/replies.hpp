// What a request gives back. Each command names its own type as `Reply`, and `name` is the result's "reply".
#pragma once

#include "api/finding.hpp"
#include "api/source_index.hpp"

#include <variant>

namespace rankdbg {

struct SourceText {
    std::string path;
    int firstLine = 1;
    std::vector<std::string> lines;
    std::optional<RankSet> ranks; // whose place this excerpt shows
    std::optional<int> line;      // that place
    std::optional<bool> changed;  // the file is newer than the code that runs
};
BOOST_DESCRIBE_STRUCT(SourceText, (), (path, firstLine, lines, ranks, line, changed))

// The numbers are those of the finite values, and absent if there is none.
struct Comparison {
    std::optional<std::string> min;
    std::optional<std::string> max;
    std::optional<std::string> mean;
    std::optional<std::string> sparkline;
    Groups<Label> odd;              // each value is "NaN", "Inf", "outlier" or "differs"
    std::optional<RankSet> leftOut; // gave an error, or a value that is cut
};
BOOST_DESCRIBE_STRUCT(Comparison, (), (min, max, mean, sparkline, odd, leftOut))

namespace reply {

// The result has at most a message.
struct None {
    static constexpr bool flatJson = true;
    static constexpr std::string_view name = "none";
};
BOOST_DESCRIBE_STRUCT(None, (), ())

struct Values {
    static constexpr std::string_view name = "values";
    Answers<ValueText> groups;
    std::optional<int> history; // the N of the $N that keeps the value
};
BOOST_DESCRIBE_STRUCT(Values, (), (groups, history))

struct Assertion {
    static constexpr std::string_view name = "assertion";
    Answers<ValueText> groups;                      // each is "true" or "false"
    std::optional<std::vector<Variable>> variables; // the operands, on the ranks where it is false
};
BOOST_DESCRIBE_STRUCT(Assertion, (), (groups, variables))

struct Compared {
    static constexpr std::string_view name = "comparison";
    Answers<ComparedValue> groups;
    std::optional<Comparison> comparison;
};
BOOST_DESCRIBE_STRUCT(Compared, (), (groups, comparison))

struct Locals {
    static constexpr std::string_view name = "locals";
    Answers<CodePlace> groups; // the function whose variables these are
    std::vector<Variable> variables;
};
BOOST_DESCRIBE_STRUCT(Locals, (), (groups, variables))

struct Parts {
    static constexpr std::string_view name = "parts";
    Answers<PageExtent> groups;
    std::vector<Variable> variables;
};
BOOST_DESCRIBE_STRUCT(Parts, (), (groups, variables))

struct Summaries {
    static constexpr std::string_view name = "statistics";
    Answers<ArraySummary> groups;
    std::optional<Statistics> statistics; // of all the ranks together
    std::optional<RankSet> leftOut;       // of that total, since they gave an error
};
BOOST_DESCRIBE_STRUCT(Summaries, (), (groups, statistics, leftOut))

struct Sections {
    static constexpr std::string_view name = "slices";
    Answers<ArraySection> groups;
};
BOOST_DESCRIBE_STRUCT(Sections, (), (groups))

// Names with a value on each rank, or bare names.
struct Listing {
    static constexpr std::string_view name = "listing";
    std::optional<Answers<Done>> groups;
    std::optional<std::vector<Variable>> variables;
    std::optional<std::vector<std::string>> names;
};
BOOST_DESCRIBE_STRUCT(Listing, (), (groups, variables, names))

struct Stacks {
    static constexpr std::string_view name = "stacks";
    Answers<Backtrace> groups;
    std::optional<std::vector<FrameLocals>> frameLocals;
};
BOOST_DESCRIBE_STRUCT(Stacks, (), (groups, frameLocals))

struct FrameChoice {
    static constexpr std::string_view name = "frame";
    Answers<SelectedFrame> groups;
};
BOOST_DESCRIBE_STRUCT(FrameChoice, (), (groups))

struct ThreadChoice {
    static constexpr std::string_view name = "thread";
    Answers<SelectedThread> groups;
};
BOOST_DESCRIBE_STRUCT(ThreadChoice, (), (groups))

struct Threads {
    static constexpr std::string_view name = "threads";
    Answers<ThreadList> groups;
};
BOOST_DESCRIBE_STRUCT(Threads, (), (groups))

struct Statuses {
    static constexpr std::string_view name = "status";
    Groups<RankStatus> groups;
};
BOOST_DESCRIBE_STRUCT(Statuses, (), (groups))

struct Failures {
    static constexpr std::string_view name = "failures";
    Groups<Failure> groups;
};
BOOST_DESCRIBE_STRUCT(Failures, (), (groups))

struct FindingList {
    static constexpr std::string_view name = "findings";
    std::vector<event::Finding> findings;
    std::vector<std::string> limits; // each says what is no longer checked
};
BOOST_DESCRIBE_STRUCT(FindingList, (), (findings, limits))

struct Heap {
    static constexpr std::string_view name = "heap";
    Answers<HeapUse> groups;
};
BOOST_DESCRIBE_STRUCT(Heap, (), (groups))

struct NamedGroups {
    static constexpr std::string_view name = "groups";
    Groups<Label> groups;
};
BOOST_DESCRIBE_STRUCT(NamedGroups, (), (groups))

struct Breakpoints {
    static constexpr std::string_view name = "breakpoints";
    std::optional<Answers<BreakpointPlace>> groups;
    std::optional<std::vector<BreakpointInfo>> breakpoints;
};
BOOST_DESCRIBE_STRUCT(Breakpoints, (), (groups, breakpoints))

struct Sources {
    static constexpr std::string_view name = "sources";
    std::optional<Answers<Done>> groups; // only errors
    std::vector<SourceText> sources;
};
BOOST_DESCRIBE_STRUCT(Sources, (), (groups, sources))

struct Files {
    static constexpr std::string_view name = "files";
    std::vector<std::string> paths;
    std::vector<std::string> programs; // and libraries, which name them
};
BOOST_DESCRIBE_STRUCT(Files, (), (paths, programs))

struct Symbols {
    static constexpr std::string_view name = "symbols";
    std::vector<SourceSymbol> symbols;
    std::optional<bool> cut; // more match
};
BOOST_DESCRIBE_STRUCT(Symbols, (), (symbols, cut))

struct Matches {
    static constexpr std::string_view name = "matches";
    std::vector<SourceMatch> matches;
    std::optional<bool> cut; // the search ended early
    int searched = 0;        // files
    int unread = 0;
};
BOOST_DESCRIBE_STRUCT(Matches, (), (matches, cut, searched, unread))

struct Grid {
    static constexpr std::string_view name = "grid";
    Answers<GridPlace> groups;
};
BOOST_DESCRIBE_STRUCT(Grid, (), (groups))

struct Waited {
    static constexpr std::string_view name = "wait";
    std::optional<Answers<Backtrace>> groups; // why ranks did not start to run, or the stacks of a deadlock
    std::optional<RankSet> running;           // the ranks that had not stopped when the wait ended
};
BOOST_DESCRIBE_STRUCT(Waited, (), (groups, running))

// All that a client needs in order to draw the job.
struct State {
    static constexpr std::string_view name = "state";
    std::optional<event::Job> job;
    RankSet ranks;
    int size = 0; // of MPI_COMM_WORLD
    Groups<Label> hosts;
    RankSet focus;
    StopMode stop = StopMode::All;
    Groups<RankStatus> groups;
    Groups<Stop> stops; // of the ranks that are stopped
    std::vector<event::Lost> lost;
    Answers<SelectedFrame> frames;
    std::vector<BreakpointInfo> breakpoints;
    std::vector<event::Watch> watches;
    std::optional<std::vector<event::Finding>> findings;
};
BOOST_DESCRIBE_STRUCT(State, (),
                      (job, ranks, size, hosts, focus, stop, groups, stops, lost, frames, breakpoints,
                       watches, findings))

} // namespace reply

using AnyReply =
    std::variant<reply::None, reply::Values, reply::Assertion, reply::Compared, reply::Locals, reply::Parts,
                 reply::Summaries, reply::Sections, reply::Listing, reply::Stacks, reply::FrameChoice,
                 reply::ThreadChoice, reply::Threads, reply::Statuses, reply::Failures, reply::NamedGroups,
                 reply::Breakpoints, reply::Sources, reply::Waited, reply::State, reply::FindingList,
                 reply::Heap, reply::Files, reply::Symbols, reply::Matches, reply::Grid>;

} // namespace rankdbg
