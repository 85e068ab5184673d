// Saves the values that one rank's tracepoints log, or compares them with the saved run's. A value is known
// by its expression and its hit, so the tracepoint may stand on another line.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/checks/rank_findings.hpp"
#include "agent/evaluation/evaluator.hpp"
#include "runs/course.hpp"

namespace rankdbg::agent {

class TracedValues {
public:
    TracedValues(Breakpoints& breakpoints, Evaluator& evaluator, RankFindings& findings)
        : breakpoints_(breakpoints), evaluator_(evaluator), findings_(findings) {}

    bool areFollowed();
    // A stop if one of the hit's values differs.
    Task<std::optional<Stop>> note(BreakpointId id, std::int64_t hit, Evaluation at);

private:
    [[nodiscard]] runs::Key keyOf(BreakpointId id, std::int64_t hit, const std::string& expression) const;
    runs::Verdict verdictOn(Frames& frames, const std::string& expression, const runs::Key& key);
    void tellNews();

    Breakpoints& breakpoints_;
    Evaluator& evaluator_;
    RankFindings& findings_;
    std::optional<runs::Settings> settings_;
    std::optional<runs::Course> course_;
    std::optional<Place> agreed_;
    std::set<std::string> unknown_; // the expressions that have been said not to be compared
};

} // namespace rankdbg::agent
