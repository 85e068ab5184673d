#include "session/commands/commands.hpp"

#include "base/text.hpp"
#include "present/format_heap.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

Error heapIsUnchecked() {
    return {"The heap is not checked. Start the session with --check-memory.", ErrorKind::Unavailable};
}

std::string linesForPresentStops(const Call& call) {
    std::vector<std::string> lines;
    const auto findings = call.engine.findings.all();
    for (const auto& [ranks, stop] : onlyRanks(call.engine.table.lastStops(), call.stopped())) {
        for (const auto& finding : findings) {
            if (FindingList::explains(finding, ranks, stop) &&
                std::ranges::count(lines, finding.suppress) == 0) {
                lines.push_back(finding.suppress);
            }
        }
    }
    return join(lines, "\n");
}

} // namespace

Execution<command::ListFindings> execute(Call call, command::ListFindings /*command*/) {
    const Engine& engine = call.engine;
    Response<reply::FindingList> response{.reply = {engine.findings.all(), engine.findings.limits()}};
    std::erase_if(response.reply.findings, [&](const event::Finding& finding) {
        return call.chosen && !finding.ranks.intersects(call.ranks);
    });
    if (response.reply.findings.empty()) {
        response.message =
            engine.options.hasChecks()
                ? "The checks have found nothing."
                : "Nothing has been found. For checks, use --check-mpi, --check-memory or `catch nan`.";
    }
    co_return response;
}

Execution<command::Suppress> execute(Call call, command::Suppress command) {
    Engine& engine = call.engine;
    const auto text = command.line ? *command.line : linesForPresentStops(call);
    const auto lines = parseSuppressions(text);
    if (!lines || lines->empty()) {
        co_return fail(ErrorKind::Invalid,
                       lines ? "No rank in focus stands at a finding. Write `suppress KIND PLACE`."
                             : replaced(lines.error().message, "Line 1: ", ""));
    }
    std::ranges::copy(*lines, std::back_inserter(engine.options.suppressions));
    const wire::query::SetSuppressions all{engine.options.suppressions};
    co_await engine.nodes.ask(engine.table.live(), all, call.asking());
    co_return respondWith("Left out from now on: " + replaced(text, "\n", "; "));
}

Execution<command::ShowHeap> execute(Call call, command::ShowHeap command) {
    if (!call.engine.options.checkMemory) {
        co_return fail(heapIsUnchecked());
    }
    Merger<Result<HeapUse>> merger;
    merger.add((co_await call.engine.nodes.ask(call.live(), command, call.asking())).groups);
    merger.fail(call.engine.table.explainNotStopped(call.ranks - call.live()));
    auto response = respond(reply::Heap{merger.take()});
    response.message = pointOutGrowth(response.reply.groups);
    co_return response;
}

Execution<command::DescribeBlock> execute(Call call, command::DescribeBlock command) {
    if (!call.engine.options.checkMemory) {
        co_return fail(heapIsUnchecked());
    }
    auto answers = co_await askStopped(call, command);
    co_return co_await withAdvice(call, std::move(answers.groups));
}

Execution<command::FindLeaks> execute(Call call, command::FindLeaks command) {
    if (!call.engine.options.checkMemory) {
        co_return fail(heapIsUnchecked());
    }
    Merger<Result<ValueText>> totals;
    std::vector<event::Finding> leaks;
    const auto answers = co_await askStopped(call, command);
    for (const auto& [ranks, lost] : answers.groups) {
        for (const auto& line : lost.value_or(HeapUse()).lines) {
            leaks.push_back(leakAt(line, ranks));
        }
        totals.add(ranks, lost.map([](const HeapUse& use) {
            return ValueText{use.blocks == 0
                                 ? "No leaks."
                                 : fmt::format("{} leaked in {} block{}.", formatBytes(use.bytes),
                                               withCommas(use.blocks), use.blocks == 1 ? "" : "s")};
        }));
    }
    call.engine.findings.showAgain(leaks);
    co_return respond(reply::Values{totals.take()});
}

} // namespace rankdbg::session::commands
