#include "agent/patches/site_plan.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

Task<Result<>> addToPlan(SitePlan& plan, SiteOfRank site, BreakpointId id, Breakpoints::Spec spec) {
    if (spec.kind == BreakpointKind::Throw) {
        co_return fail("It catches exceptions.");
    }
    Result<filters::Term> condition = filters::Term(1);
    if (spec.condition) {
        condition = co_await site.evaluator.compileCondition(*spec.condition, site.at);
    }
    if (!condition) {
        co_return fail(condition.error());
    }
    // Its condition is still tested in the rank.
    if (spec.kind == BreakpointKind::Trace && site.comparesTraces) {
        plan.stub.conditions.push_back(*condition);
        co_return spec.condition ? Result<>() : fail("Its values are saved, or compared with a saved run.");
    }
    if (spec.kind != BreakpointKind::Trace) {
        auto& stub = plan.stub;
        const auto* tally = site.breakpoints.tally(id, site.rank);
        if (stub.counted && (tally == nullptr || tally->ignoresLeft == 0)) {
            stub.conditions.push_back(*condition);
            co_return Result<>();
        }
        if (stub.counted) {
            stub.conditions.push_back(stub.counted->condition);
        }
        stub.counted = {*condition};
        plan.counted = id;
        co_return Result<>();
    }
    patching::StubPlan::Trace trace{*condition};
    TraceFormat format{spec.expressions};
    for (const auto& expression : spec.expressions) {
        const auto logged = co_await site.evaluator.compileLogged(expression, site.at);
        if (!logged) {
            co_return fail(logged.error());
        }
        trace.logged.push_back(logged->term);
        format.texts.push_back(logged->text);
    }
    plan.stub.traces.push_back(trace);
    plan.layout.emplace_back(id, format);
    co_return Result<>();
}

Result<> completePlan(SitePlan& plan, const SiteOfRank& site) {
    auto& stub = plan.stub;
    const auto address = site.at.at.address;
    std::size_t words = 0;
    for (const auto& trace : stub.traces) {
        words += std::max<std::size_t>(trace.logged.size(), 1);
    }
    if (const auto most = stubs::Pass().words.size(); words > most) {
        return fail(fmt::format("More than {} values are traced at that place.", most));
    }
    if (stub.counted && !stub.traces.empty()) {
        stub.conditions.push_back(stub.counted->condition);
        stub.counted.reset();
        plan.counted.reset();
    }
    const auto image = site.program.imageAt(address);
    if (!image) {
        return fail("Its program or library cannot be read.");
    }
    const auto displacement = symbols::attempt([&] { return patching::displace(*image, address); });
    if (!displacement) {
        return fail(displacement.error());
    }
    stub.displacement = *displacement;
    return site.breakpoints.requireRoom(site.rank, address,
                                        std::max(displacement->end(), address + patching::jumpSize));
}

} // namespace

Task<Result<SitePlan>> planSite(SiteOfRank site, std::optional<BreakpointId> subject) {
    SitePlan plan;
    const auto armed = site.breakpoints.armedAt(site.rank, site.at.at.address);
    for (const auto& [owner, spec] : armed) {
        const auto* id = std::get_if<BreakpointId>(&owner);
        if (id == nullptr) {
            co_return fail("rankdbg has a breakpoint of its own at the same place.");
        }
        if (const auto added = co_await addToPlan(plan, site, *id, spec); !added) {
            co_return fail(*id == subject.value_or(*id)
                               ? added.error().message
                               : fmt::format("Breakpoint {} at the same place is slow.", id->value));
        }
    }
    co_return completePlan(plan, site).map([&] { return plan; });
}

} // namespace rankdbg::agent
