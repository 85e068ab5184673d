// What the protocol has no words for: the MPI scope, and the requests behind the extension's Ranks view.

#include "dap/handlers/handlers.hpp"

#include "base/json_names.hpp"
#include "present/answer_text.hpp"
#include "present/stack_tree.hpp"

namespace rankdbg::dap {
namespace {

Branch branchOf(std::string name, const RankSet& ranks, std::string kind) {
    return {std::move(name), ranks.toString(), ranks.size(), std::move(kind)};
}

std::vector<Branch> branchesOf(Context& context, const std::vector<StackNode>& nodes) {
    std::vector<Branch> branches;
    for (const auto& node : nodes) {
        auto& branch =
            branches.emplace_back(branchOf(describe(node.frame.place), node.ranks, nameOf(node.frame.kind)));
        branch.source = context.sources.of(node.frame.place);
        branch.line = branch.source ? Number(context.editor.lineOut(*node.frame.place.line)) : std::nullopt;
        branch.children = branchesOf(context, node.children);
    }
    return branches;
}

// How the ranks that are gone have ended.
Groups<std::string> endingsOf(const client::Job& job) {
    Merger<std::string> endings;
    for (const auto& [ranks, status] : job.statuses) {
        if (status.state == RankState::Exited || status.state == RankState::Lost) {
            endings.add(ranks, status.state == RankState::Lost ? "lost" : formatExit(status.exit));
        }
    }
    return endings.take();
}

Task<Result<event::Diagnosis>> diagnose(Context& context) {
    std::optional<event::Diagnosis> found;
    context.reporter.intercept = [&](const Event& event) {
        const auto* diagnosis = std::get_if<event::Diagnosis>(&event);
        if (diagnosis != nullptr) {
            found = *diagnosis;
        }
        return diagnosis != nullptr;
    };
    auto asking = context.session.ask({command::Why()});
    const auto result = co_await asking;
    context.reporter.intercept = nullptr;
    if (!found) {
        co_return fail(client::firstErrorOf(*result));
    }
    co_return std::move(*found);
}

} // namespace

Task<std::vector<Row>> mpiRows(Context& context, Rank rank) {
    const client::Job& job = context.job;
    std::vector<Row> rows = {fact("rank", std::to_string(rank.value)),
                             fact("size", std::to_string(job.worldSize)), fact("host", job.hostOf(rank))};
    const auto stack = co_await context.frames.stack(rank);
    const auto frames = stack ? stack->frames : std::vector<Frame>();
    const auto call = std::ranges::find(frames, FrameKind::Mpi, &Frame::kind);
    rows.push_back(fact("call", call == frames.end() ? "(none)" : call->place.function.value_or("MPI")));
    if (call == frames.end()) {
        co_return rows;
    }
    const auto diagnosis = co_await diagnose(context);
    if (const auto* own = diagnosis ? client::groupOf(diagnosis->groups, rank) : nullptr;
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
    Context& context = call.context;
    const client::Job& job = context.job;
    const auto wanted = arguments.stacks ? job.ranks : RankSet();
    const auto stacks = co_await context.frames.stacks(wanted);
    body::Ranks body{job.ranks.toString(), job.focus.toString(), nameOf(job.stopMode),
                     context.stepOneRank ? "rank" : "focus", branchesOf(context, mergeStacks(stacks))};
    for (const auto& [ranks, answer] : stacks) {
        if (!answer) {
            body.branches.push_back(branchOf(answer.error().message, ranks, "unknown"));
        }
    }
    if (!job.running().empty()) {
        body.branches.push_back(branchOf("running", job.running(), "running"));
    }
    for (const auto& [ranks, how] : endingsOf(job)) {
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
        const auto result = co_await call.context.session.ask(request);
        if (!result->ok) {
            co_return fail(client::firstErrorOf(*result));
        }
    }
    call.context.stepOneRank = arguments.step ? arguments.step == "rank" : call.context.stepOneRank;
    co_return Body();
}

Task<Reply> handle(Call call, request::Why /*arguments*/) {
    const auto diagnosis = co_await diagnose(call.context);
    co_return diagnosis.map([](const event::Diagnosis& found) {
        return Body(body::Why{nameOf(found.verdict), found.text});
    });
}

} // namespace rankdbg::dap
