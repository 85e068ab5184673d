// What the protocol has no words for: the MPI scope, and the requests behind the extension's Ranks view.

#include "dap/handlers/handlers.hpp"

#include "base/json_names.hpp"
#include "present/stack_tree.hpp"

namespace rankdbg::dap {
namespace {

Branch branchOf(std::string name, const RankSet& ranks, std::string kind) {
    return {std::move(name), ranks.toString(), ranks.size(), std::move(kind)};
}

std::vector<Branch> branchesOf(Adapter& adapter, const std::vector<StackNode>& nodes) {
    std::vector<Branch> branches;
    for (const auto& node : nodes) {
        auto& branch =
            branches.emplace_back(branchOf(describe(node.frame.place), node.ranks, nameOf(node.frame.kind)));
        branch.source = adapter.sources.of(node.frame.place);
        branch.line = branch.source ? Number(adapter.editor.lineOut(*node.frame.place.line)) : std::nullopt;
        branch.children = branchesOf(adapter, node.children);
    }
    return branches;
}

Task<Result<event::Diagnosis>> diagnose(Adapter& adapter) {
    std::optional<event::Diagnosis> found;
    adapter.intercept = [&](const Event& event) {
        const auto* diagnosis = std::get_if<event::Diagnosis>(&event);
        if (diagnosis != nullptr) {
            found = *diagnosis;
        }
        return diagnosis != nullptr;
    };
    auto asking = adapter.link.ask({command::Why()});
    const auto result = co_await asking;
    adapter.intercept = nullptr;
    if (!found) {
        co_return fail(failureOf(result));
    }
    co_return std::move(*found);
}

} // namespace

Task<std::vector<Row>> mpiRows(Adapter& adapter, Rank rank) {
    const Job& job = adapter.job;
    std::vector<Row> rows = {fact("rank", std::to_string(rank.value)), fact("size", std::to_string(job.size)),
                             fact("host", job.hostOf(rank))};
    const auto stack = co_await adapter.frames.stack(rank);
    const auto frames = stack ? *stack->frames : std::vector<Frame>();
    const auto call = std::ranges::find(frames, FrameKind::Mpi, &Frame::kind);
    rows.push_back(fact("call", call == frames.end() ? "(none)" : call->place.function.value_or("MPI")));
    if (call == frames.end()) {
        co_return rows;
    }
    const auto diagnosis = co_await diagnose(adapter);
    if (const auto* own = diagnosis ? groupOf(diagnosis->groups, rank) : nullptr;
        own != nullptr && own->value.call) {
        if (!own->value.arguments.value_or("").empty()) {
            rows.push_back(fact("arguments", *own->value.arguments));
        }
        if (!own->value.text.empty()) {
            rows.push_back(fact("state", own->value.text));
        }
    }
    co_return rows;
}

Task<Reply> handle(Call call, request::Ranks arguments) {
    Adapter& adapter = call.adapter;
    const Job& job = adapter.job;
    const auto wanted = arguments.stacks ? job.all : RankSet();
    const auto stacks = co_await adapter.frames.stacks(wanted);
    body::Ranks body{job.all.toString(), job.settings.focus.toString(), nameOf(job.settings.stop),
                     adapter.stepOneRank ? "rank" : "focus", branchesOf(adapter, mergeStacks(stacks))};
    for (const auto& [ranks, answer] : stacks) {
        if (!answer.frames) {
            body.branches.push_back(branchOf(answer.error.value_or("no stack"), ranks, "unknown"));
        }
    }
    if (!job.running.empty()) {
        body.branches.push_back(branchOf("running", job.running, "running"));
    }
    for (const auto& [ranks, how] : job.ended) {
        body.branches.push_back(branchOf(how, ranks, "ended"));
    }
    co_return body;
}

Task<Reply> handle(Call call, request::Choose arguments) {
    const auto mode = enumNamed<StopMode>(arguments.stop.value_or(""));
    if ((arguments.stop && !mode) ||
        (arguments.step && arguments.step != "focus" && arguments.step != "rank")) {
        co_return fail(R"("stop" is "all" or "single", and "step" is "focus" or "rank".)");
    }
    std::vector<Request> requests;
    if (arguments.focus) {
        requests.push_back({command::Focus{arguments.focus}});
    }
    if (mode) {
        requests.push_back({command::SetStopMode{mode}});
    }
    for (const auto& request : requests) {
        const auto result = co_await call.adapter.link.ask(request);
        if (!result.ok) {
            co_return fail(failureOf(result));
        }
    }
    call.adapter.stepOneRank = arguments.step ? arguments.step == "rank" : call.adapter.stepOneRank;
    co_return Body();
}

Task<Reply> handle(Call call, request::Why /*arguments*/) {
    const auto diagnosis = co_await diagnose(call.adapter);
    co_return diagnosis.map([](const event::Diagnosis& found) {
        return Body(body::Why{nameOf(found.verdict), found.text});
    });
}

} // namespace rankdbg::dap
