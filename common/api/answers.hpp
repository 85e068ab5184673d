// What one rank answers. Each request has one of these types in its groups; see replies.hpp.
#pragma once

#include "api/data.hpp"
#include "api/stops.hpp"
#include "base/groups.hpp"

namespace rankdbg {

// The rank has done as asked, and has nothing to add.
struct Done {
    auto operator<=>(const Done&) const = default;
};
BOOST_DESCRIBE_STRUCT(Done, (), ())

// A name that ranks share, such as their host's.
struct Label {
    std::string value;
    auto operator<=>(const Label&) const = default;
};
BOOST_DESCRIBE_STRUCT(Label, (), (value))

// A value as the program's language writes it, or a listing.
struct ValueText {
    static constexpr bool flatJson = true;
    std::string value;
    std::optional<bool> cut;               // the text is only the beginning
    std::optional<bool> expandable;        // `expand` shows the value's parts
    std::optional<std::string> expression; // what to expand, if this is a part of another value
    std::optional<std::int64_t> total;     // at the end of a summary: how many values this stands for
    std::optional<std::string> note;       // a remark that is shown after the value
    std::optional<std::string> type;       // if the request asked for it

    // Values that merely begin alike are not equal.
    [[nodiscard]] bool mergeable() const { return !cut; }
    auto operator<=>(const ValueText&) const = default;
};
BOOST_DESCRIBE_STRUCT(ValueText, (), (value, cut, expandable, expression, total, note, type))

struct ComparedValue {
    ValueText text;
    std::optional<Difference> difference; // of an array, from the reference rank's

    [[nodiscard]] bool mergeable() const { return text.mergeable(); }
    auto operator<=>(const ComparedValue&) const = default;
};
BOOST_DESCRIBE_STRUCT(ComparedValue, (), (text, difference))

// Where one page of a value's parts stands among them all.
struct PageExtent {
    std::optional<bool> cut;           // more parts follow
    std::optional<std::int64_t> total; // a pretty-printer does not tell
    auto operator<=>(const PageExtent&) const = default;
};
BOOST_DESCRIBE_STRUCT(PageExtent, (), (cut, total))

struct ArraySummary {
    Statistics statistics;
    std::optional<Landmarks> landmarks;
    auto operator<=>(const ArraySummary&) const = default;
};
BOOST_DESCRIBE_STRUCT(ArraySummary, (), (statistics, landmarks))

struct ArraySection {
    ArrayData array;
    std::optional<ViewPlace> view;
    auto operator<=>(const ArraySection&) const = default;
};
BOOST_DESCRIBE_STRUCT(ArraySection, (), (array, view))

// A stopped rank has the fields of its stop, and one that has exited its code or signal.
struct RankStatus {
    RankState state = RankState::Starting;
    std::optional<StopReason> reason;
    Place place;
    std::optional<std::string> inside;
    std::optional<int> code;
    std::optional<std::string> signal;
    std::optional<std::string> cause;
    auto operator<=>(const RankStatus&) const = default;
};
BOOST_DESCRIBE_STRUCT(RankStatus, (), (state, reason, place, inside, code, signal, cause))

// It has a `reason` while the place is known, and otherwise the rank's `state`.
struct Failure {
    std::optional<RankState> state;
    std::optional<StopReason> reason;
    Place place;
    std::optional<int> code;
    std::optional<std::string> signal;
    std::optional<std::string> cause;
    std::optional<std::string> host;
    auto operator<=>(const Failure&) const = default;
};
BOOST_DESCRIBE_STRUCT(Failure, (), (state, reason, place, code, signal, cause, host))

struct Backtrace {
    std::optional<bool> cut;                         // outer frames are left out
    std::vector<Frame> frames;                       // innermost first
    int level = 0;                                   // of the selected frame
    std::optional<std::vector<ThreadGroup>> threads; // the program's other threads
    std::optional<int> firstLevel;                   // of frames[0], if inner frames are left out
    auto operator<=>(const Backtrace&) const = default;
};
BOOST_DESCRIBE_STRUCT(Backtrace, (), (cut, frames, level, threads, firstLevel))

struct CodePlace {
    Place place;
    auto operator<=>(const CodePlace&) const = default;
};
BOOST_DESCRIBE_STRUCT(CodePlace, (), (place))

struct SelectedFrame {
    Place place;
    int level = 0;
    auto operator<=>(const SelectedFrame&) const = default;
};
BOOST_DESCRIBE_STRUCT(SelectedFrame, (), (place, level))

struct SelectedThread {
    Place place;
    int thread = 0;
    auto operator<=>(const SelectedThread&) const = default;
};
BOOST_DESCRIBE_STRUCT(SelectedThread, (), (place, thread))

struct ThreadList {
    std::vector<ThreadGroup> threads;
    auto operator<=>(const ThreadList&) const = default;
};
BOOST_DESCRIBE_STRUCT(ThreadList, (), (threads))

// A watchpoint has no place.
struct BreakpointPlace {
    Place place;
    std::optional<std::int64_t> hits; // in a listing
    std::optional<bool> pending;      // the location is in no loaded code yet
    std::optional<std::string> note;  // such as why it is on another line
    std::optional<int> ignore;        // in a listing: how many more hits will be passed
    // In a listing, for one that can be passed without a stop: whether the rank decides that by itself.
    std::optional<bool> fast;
    std::optional<std::string> whySlow;
    auto operator<=>(const BreakpointPlace&) const = default;
};
BOOST_DESCRIBE_STRUCT(BreakpointPlace, (), (place, hits, pending, note, ignore, fast, whySlow))

struct Variable {
    std::string name;
    Answers<ValueText> groups;
    std::optional<std::string> shell; // for `env` and `limits`: its value in the user's shell
};
BOOST_DESCRIBE_STRUCT(Variable, (), (name, groups, shell))

// The variables of the frame that these ranks have at this level.
struct FrameLocals {
    RankSet ranks;
    int level = 0;
    Place place;
    std::vector<Variable> variables;
    std::optional<std::string> error;
    std::optional<ErrorKind> errorKind;
};
BOOST_DESCRIBE_STRUCT(FrameLocals, (), (ranks, level, place, variables, error, errorKind))

} // namespace rankdbg
