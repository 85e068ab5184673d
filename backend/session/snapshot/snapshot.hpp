// What every rank was doing at one moment. Reports keep these, and docs/reports.md lists their fields.
#pragma once

#include "api/events.hpp"

namespace rankdbg::session {

// From the least telling to the most.
BOOST_DEFINE_ENUM_CLASS(Occasion, End, Command, Signal, Termination, Assertion, TimeLimit, Timeout, Deadlock,
                        Crash)

// The variables of one function, on the ranks that have it at the same depth.
struct FrameVariables {
    RankSet ranks;
    std::string function;
    int depth = 0; // counted from the outermost frame, which is 0
    std::vector<Variable> variables;
};
BOOST_DESCRIBE_STRUCT(FrameVariables, (), (ranks, function, depth, variables))

struct Snapshot {
    static constexpr bool flatJson = true;
    Occasion occasion = Occasion::Command;
    RankSet suspects;          // the ranks that failed, or that an assertion failed on
    Groups<RankStatus> status; // as `status` gives it
    Groups<Stop> stops;        // with the ranks that were halted only for this
    Groups<Failure> failures;
    Answers<Backtrace> stacks;
    std::vector<FrameVariables> frames; // the most telling first
    std::vector<event::Watch> watches;
    std::optional<event::Diagnosis> diagnosis;
    std::optional<event::Queues> queues;
};
BOOST_DESCRIBE_STRUCT(Snapshot, (),
                      (occasion, suspects, status, stops, failures, stacks, frames, watches, diagnosis,
                       queues))

// What the session knows without asking the ranks.
struct Standing {
    Groups<RankStatus> status;
    Groups<Failure> failures;
    std::vector<event::Finding> findings;
    std::vector<std::string> limits; // of the checks
};

} // namespace rankdbg::session
