// What the session asks of ranks. An agent answers for its own, with equal answers merged.
#pragma once

#include "api/commands.hpp"
#include "wire/value_merger.hpp"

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
};
BOOST_DESCRIBE_STRUCT(Evaluate, (), (expression, format, calls, want, history, borrowed))

// Creates the breakpoint, or changes its ranks and whether it is enabled.
struct SetBreakpoint {
    static constexpr std::string_view name = "set-breakpoint";
    BreakpointId id;
    std::string location;
    std::optional<std::string> condition;
    RankSet ranks;
    bool enabled = true;
    bool temporary = false;
    BreakpointKind kind = BreakpointKind::Breakpoint;
    std::vector<std::string> expressions;
    std::optional<Access> access;
};
BOOST_DESCRIBE_STRUCT(SetBreakpoint, (),
                      (id, location, condition, ranks, enabled, temporary, kind, expressions, access))

// What a tracepoint has logged since the last time: one variable for each hit, named by its number.
struct TakeTraces {
    static constexpr std::string_view name = "take-traces";
    BreakpointId id;
};
BOOST_DESCRIBE_STRUCT(TakeTraces, (), (id))

// The answer's value holds the raw bytes of these elements, and its array the shape.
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
};
BOOST_DESCRIBE_STRUCT(SampleCalls, (), (tables, places))

// `pending` is true for a rank that is in the same blocking MPI call as when it was last asked.
struct FindStalled {
    static constexpr std::string_view name = "find-stalled";
};
BOOST_DESCRIBE_STRUCT(FindStalled, (), ())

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

} // namespace query

// Resume and Interrupt are answered at once; the stops follow as changes.
using Query =
    std::variant<query::Evaluate, query::SetBreakpoint, query::RemoveBreakpoint, query::DescribeBreakpoint,
                 query::Locate, query::Complete, query::FlushOutput, query::SampleCalls, query::FindStalled,
                 query::TakeTraces, query::ReadArray, command::Stats, command::Slice, command::Expand,
                 command::ListThreads, command::SelectThread, command::RawGdb, command::Ignore,
                 command::Resume, command::Interrupt, command::Where, command::SelectFrame, command::Locals,
                 command::ListSources, command::Environment, query::Listing, query::ListLibraries,
                 command::ListModules, command::BreakMatching, command::Skip, command::Handle>;

struct Findings {
    static constexpr bool flatJson = true;
    Answers groups;
    std::vector<Variable> variables;
    std::vector<std::string> names;
    std::vector<std::string> samples; // packed mpi::Sample, one for each rank
    std::vector<Column> columns;      // on the wire, the values of groups and variables
};
BOOST_DESCRIBE_STRUCT(Findings, (), (groups, variables, names, samples, columns))

// Merges ranks' findings on a node, and nodes' findings in the session.
class FindingsMerger {
public:
    void add(const RankSet& ranks, Answer answer) { groups_.add(ranks, std::move(answer)); }
    void add(Findings findings);
    // Beyond `most` values, a summary.
    Findings take(std::optional<std::size_t> most = {});
    Findings takeForWire();

private:
    ValueMerger groups_;
    std::vector<std::string> order_; // variables keep the order in which they were first seen
    std::map<std::string, ValueMerger> variables_;
    std::vector<std::string> names_;
    std::vector<std::string> samples_;
};

} // namespace rankdbg::wire
