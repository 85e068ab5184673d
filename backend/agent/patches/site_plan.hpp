// What a stub must do for the breakpoints at one address, or why none can serve them. It changes nothing.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/evaluation/evaluator.hpp"
#include "agent/patches/stub_counts.hpp"

namespace rankdbg::agent {

struct SitePlan {
    patching::StubPlan stub;             // without the addresses of what is shared
    std::optional<BreakpointId> counted; // whose ignore count the stub keeps
    StubCounts::Layout layout;
};

struct SiteOfRank {
    Breakpoints& breakpoints;
    Evaluator& evaluator;
    symbols::Program& program;
    Rank rank;
    Evaluation at;
    bool comparesTraces = false;
};

// `subject` is the breakpoint that an error is worded for.
Task<Result<SitePlan>> planSite(SiteOfRank site, std::optional<BreakpointId> subject);

} // namespace rankdbg::agent
