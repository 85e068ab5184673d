// What the session asks of ranks. An agent answers for its own, with equal answers merged.
#pragma once

#include "api/commands.hpp"

#include <boost/mp11/map.hpp>

namespace rankdbg {
BOOST_DESCRIBE_STRUCT(Error, (), (message, kind))
}

namespace rankdbg::wire {

namespace query {

// What the answer's value is. Truth: "true" or "false", whatever the language. Type and WholeType: what
// `whatis` and `ptype` print, for a type's name too. Address: a pointer's or an integer's value, or where
// another object lies, as in 0x7ffc10. Packed: the value in the form that Borrowed carries to other ranks.
BOOST_DEFINE_ENUM_CLASS(Want, Value, Truth, Type, WholeType, Address, Packed)

// For these ranks, the value of the `@RANK(EXPR)` at this position of the expression.
struct Borrowed {
    int position = 0;
    RankSet ranks;
    std::string packed;
};
BOOST_DESCRIBE_STRUCT(Borrowed, (), (position, ranks, packed))

struct Evaluate {
    static constexpr std::string_view name = "evaluate";
    std::string expression;
    std::optional<std::string> format;
    bool calls = false; // may it call the program's functions?
    Want want = Want::Value;
    std::optional<int> history; // each rank keeps the value as this $N
    std::vector<Borrowed> borrowed;
    bool assigns = false; // may it assign, or use ++ and --?
};
BOOST_DESCRIBE_STRUCT(Evaluate, (), (expression, format, calls, want, history, borrowed, assigns))

struct BreakpointSpec {
    std::string location;
    std::optional<std::string> condition;
    RankSet ranks;
    bool enabled = true;
    bool temporary = false;
    BreakpointKind kind = BreakpointKind::Breakpoint;
    std::vector<std::string> expressions;
    std::optional<Access> access;
};
BOOST_DESCRIBE_STRUCT(BreakpointSpec, (),
                      (location, condition, ranks, enabled, temporary, kind, expressions, access))

// Creates the breakpoint, or changes its ranks, its condition and whether it is enabled.
struct SetBreakpoint {
    static constexpr std::string_view name = "set-breakpoint";
    BreakpointId id;
    BreakpointSpec spec;
};
BOOST_DESCRIBE_STRUCT(SetBreakpoint, (), (id, spec))

// What a tracepoint has logged since the last time, oldest first.
struct TakeTraces {
    static constexpr std::string_view name = "take-traces";
    BreakpointId id;

    // How many hits a rank keeps, and in how many queries it gives them all.
    static std::size_t capacityFor(int ranks) {
        return std::clamp<std::size_t>((std::size_t{1} << 22U) / static_cast<std::size_t>(std::max(ranks, 1)),
                                       1000, 1U << 20U);
    }
    static constexpr std::size_t rounds = 128;
};
BOOST_DESCRIBE_STRUCT(TakeTraces, (), (id))

// The array's shape, and the raw bytes of these elements.
struct ReadArray {
    static constexpr std::string_view name = "read-array";
    std::string expression;
    std::int64_t first = 0;
    std::int64_t count = 0;
    bool byRows = false; // the last subscript runs fastest, in Fortran too
};
BOOST_DESCRIBE_STRUCT(ReadArray, (), (expression, first, count, byRows))

struct RemoveBreakpoint {
    static constexpr std::string_view name = "remove-breakpoint";
    BreakpointId id;
};
BOOST_DESCRIBE_STRUCT(RemoveBreakpoint, (), (id))

// Where it is, and how often each rank has hit it.
struct DescribeBreakpoint {
    static constexpr std::string_view name = "describe-breakpoint";
    BreakpointId id;
};
BOOST_DESCRIBE_STRUCT(DescribeBreakpoint, (), (id))

// The place that a location names.
struct Locate {
    static constexpr std::string_view name = "locate";
    std::string location;
};
BOOST_DESCRIBE_STRUCT(Locate, (), (location))

struct Complete {
    static constexpr std::string_view name = "complete";
    std::string text;
    bool location = false;
};
BOOST_DESCRIBE_STRUCT(Complete, (), (text, location))

// Answered after all the output that the ranks have written so far.
struct FlushOutput {
    static constexpr std::string_view name = "flush-output";
};
BOOST_DESCRIBE_STRUCT(FlushOutput, (), ())

// A look at the records of MPI calls: without `tables`, only whether they have changed.
struct SampleCalls {
    static constexpr std::string_view name = "sample-calls";
    bool tables = false;
    bool places = false;
    bool stacks = false;           // with places: of the ranks that have not moved since the last look
    std::int64_t mostChannels = 0; // a rank that has more sends none
};
BOOST_DESCRIBE_STRUCT(SampleCalls, (), (tables, places, stacks, mostChannels))

struct FindStalled {
    static constexpr std::string_view name = "find-stalled";
};
BOOST_DESCRIBE_STRUCT(FindStalled, (), ())

// Lets go the calls that the checks hold. Only the ranks that were held answer.
struct ReleaseHeld {
    static constexpr std::string_view name = "release-held";
    RankSet forsaken; // those whose partners have ended
};
BOOST_DESCRIBE_STRUCT(ReleaseHeld, (), (forsaken))

struct SetSuppressions {
    static constexpr std::string_view name = "set-suppressions";
    std::vector<Suppression> suppressions;
};
BOOST_DESCRIBE_STRUCT(SetSuppressions, (), (suppressions))

// What GDB lists of memory, code and frames. With `relative`, offsets stand for the addresses, which differ
// from process to process and would keep equal listings apart.
struct Listing {
    static constexpr std::string_view name = "listing";
    std::variant<command::Examine, command::Disassemble, command::Info> of;
    bool relative = false;
};
BOOST_DESCRIBE_STRUCT(Listing, (), (of, relative))

// The names are the paths of the libraries that the rank has loaded.
struct ListLibraries {
    static constexpr std::string_view name = "list-libraries";
};
BOOST_DESCRIBE_STRUCT(ListLibraries, (), ())

// The source files that only the rank's container has, or has otherwise than its host.
struct CopySources {
    static constexpr std::string_view name = "copy-sources";
};
BOOST_DESCRIBE_STRUCT(CopySources, (), ())

} // namespace query

// The answers that only the session sees.
namespace answer {

struct TraceState {
    std::int64_t dropped = 0; // since the last query
    bool more = false;
    std::string hits; // as wire/trace_lines.hpp packs them
    auto operator<=>(const TraceState&) const = default;
};
BOOST_DESCRIBE_STRUCT(TraceState, (), (dropped, more, hits))

struct ArrayPiece {
    ArrayData array; // without its values
    std::string bytes;
    auto operator<=>(const ArrayPiece&) const = default;
};
BOOST_DESCRIBE_STRUCT(ArrayPiece, (), (array, bytes))

struct BreakpointSet {
    BreakpointPlace where;
    std::optional<Error> whyPending;
    auto operator<=>(const BreakpointSet&) const = default;
};
BOOST_DESCRIBE_STRUCT(BreakpointSet, (), (where, whyPending))

// A rank that starts to run gives no answer.
struct Refusal {
    Error why;
    bool stopped = false; // it is still where it was
    auto operator<=>(const Refusal&) const = default;
};
BOOST_DESCRIBE_STRUCT(Refusal, (), (why, stopped))

struct CallSample {
    std::string packed; // an mpi::Sample
    auto operator<=>(const CallSample&) const = default;
};
BOOST_DESCRIBE_STRUCT(CallSample, (), (packed))

struct SourceCopies {
    std::vector<std::string> paths;
    std::vector<std::string> texts;
    auto operator<=>(const SourceCopies&) const = default;
};
BOOST_DESCRIBE_STRUCT(SourceCopies, (), (paths, texts))

struct Pulse {
    bool stalled = false; // in the same blocking MPI call as when it was last asked, or polling in vain
    bool quiet = false;   // it has finished no recorded call since then
    auto operator<=>(const Pulse&) const = default;
};
BOOST_DESCRIBE_STRUCT(Pulse, (), (stalled, quiet))

} // namespace answer

namespace mp11 = boost::mp11;

// Each query, and what one rank answers to it. Resume and Interrupt are answered at once; the stops follow as
// changes.
using QueryTable = mp11::mp_list<
    std::pair<query::Evaluate, ValueText>, std::pair<query::Listing, ValueText>,
    std::pair<command::RawGdb, ValueText>, std::pair<command::Skip, ValueText>,
    std::pair<command::Handle, ValueText>, std::pair<query::SetBreakpoint, answer::BreakpointSet>,
    std::pair<query::DescribeBreakpoint, BreakpointPlace>, std::pair<query::Locate, CodePlace>,
    std::pair<command::Locals, CodePlace>, std::pair<query::SampleCalls, answer::CallSample>,
    std::pair<query::FindStalled, answer::Pulse>, std::pair<query::ReadArray, answer::ArrayPiece>,
    std::pair<command::Stats, ArraySummary>, std::pair<command::Slice, ArraySection>,
    std::pair<command::Expand, PageExtent>, std::pair<command::ListThreads, ThreadList>,
    std::pair<command::SelectThread, SelectedThread>, std::pair<command::Where, Backtrace>,
    std::pair<command::SelectFrame, SelectedFrame>, std::pair<command::Resume, answer::Refusal>,
    std::pair<command::Interrupt, Done>, std::pair<command::Ignore, Done>,
    std::pair<query::RemoveBreakpoint, Done>, std::pair<query::TakeTraces, answer::TraceState>,
    std::pair<query::FlushOutput, Done>, std::pair<query::ReleaseHeld, Done>,
    std::pair<query::Complete, Done>, std::pair<query::ListLibraries, Done>,
    std::pair<command::ListSources, Done>, std::pair<command::ListModules, Done>,
    std::pair<command::Environment, Done>, std::pair<command::BreakMatching, Done>,
    std::pair<query::CopySources, answer::SourceCopies>, std::pair<query::SetSuppressions, Done>,
    std::pair<command::ShowHeap, HeapUse>, std::pair<command::FindLeaks, HeapUse>,
    std::pair<command::DescribeBlock, ValueText>, std::pair<command::Inspect, CodePlace>,
    std::pair<command::ReadGrid, GridPlace>>;

using Query = mp11::mp_rename<mp11::mp_map_keys<QueryTable>, std::variant>;
template <class Asked>
using AnswerTo = mp11::mp_second<mp11::mp_map_find<QueryTable, Asked>>;

} // namespace rankdbg::wire
