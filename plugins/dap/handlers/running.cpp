#include "dap/handlers/handlers.hpp"

#include "present/format.hpp"

namespace rankdbg::dap {
namespace {

Reply nothingOr(const Result<>& outcome) {
    return outcome ? Reply() : fail(outcome.error());
}

Motion motionOf(std::string_view command) {
    return command == "next"      ? Motion::Next
           : command == "stepIn"  ? Motion::Step
           : command == "stepOut" ? Motion::Finish
                                  : Motion::Continue;
}

} // namespace

Task<Reply> handle(Call call, const request::Initialize& arguments) {
    if (arguments.pathFormat.value_or("path") != "path") {
        return now(fail(R"(rankdbg takes files by their paths. Set "pathFormat" to "path".)"));
    }
    call.adapter.initialize(arguments);
    return now(body::Capabilities{exceptionFilters()});
}

Task<Reply> handle(Call call, Configuration arguments) {
    auto launching = call.adapter.launch(std::move(arguments), call.command == "attach");
    co_return nothingOr(co_await launching);
}

Task<Reply> handle(Call call, request::ConfigurationDone /*arguments*/) {
    call.adapter.configure();
    return now({});
}

Task<Reply> handle(Call call, const request::Restart& arguments) {
    return now(nothingOr(call.adapter.restart(arguments.arguments)));
}

Task<CommandResult> resume(Adapter& adapter, Request request) {
    auto& how = std::get<command::Resume>(request.command);
    how.background = true;
    const auto before = adapter.job.running;
    auto result = co_await adapter.link.ask(request);
    adapter.job.continuing |= how.motion == Motion::Continue ? adapter.job.running - before : RankSet();
    // The session reports a rank that could not move as stopped again, which is no news.
    const auto unmoved = ranksOf(result.groups.value_or(Answers())) & adapter.job.stopped;
    adapter.job.arrived -= result.ok ? unmoved : RankSet();
    co_return result;
}

Task<Reply> handle(Call call, request::Move arguments) {
    Adapter& adapter = call.adapter;
    Job& job = adapter.job;
    const auto rank = job.liveRank(arguments.threadId);
    if (!rank) {
        co_return fail(rank.error());
    }
    const command::Resume how{motionOf(call.command)};
    const bool continuing = how.motion == Motion::Continue;
    const auto& focus = job.settings.focus;
    const bool alone =
        arguments.singleThread || (!continuing && (adapter.stepOneRank || !focus.contains(*rank)));
    const auto ranks =
        (alone ? RankSet(*rank) : focus | RankSet(*rank)) & (continuing ? job.live() : job.stopped);
    if (!ranks.contains(*rank)) {
        co_return fail("That rank is running. Pause it first.");
    }
    adapter.stops.following(*rank);
    const bool all = (job.stopped - ranks).empty();
    const Request request{how, ranks.toString()};
    const auto result = co_await resume(adapter, request);
    if (!result.ok) {
        adapter.stops.expectStop();
        co_return fail(failureOf(result));
    }
    adapter.editor.say(formatResult(result), "stderr");
    co_return continuing ? Body(body::Continue{all && !result.groups}) : Body();
}

// Editors differ in the thread that they name when all run, so only single-stop takes it at its word.
Task<Reply> handle(Call call, request::Pause arguments) {
    Job& job = call.adapter.job;
    auto ranks = job.all;
    if (const auto rank = job.liveRank(arguments.threadId.value_or(0))) {
        job.current = job.running.contains(*rank) ? *rank : job.current;
        if (job.settings.stop == StopMode::Single) {
            ranks = job.settings.focus.contains(*rank) ? job.settings.focus : RankSet(*rank);
        }
    } else if (arguments.threadId.value_or(0) > 0) {
        return now(fail(rank.error()));
    }
    call.adapter.stops.pause(ranks);
    return now({});
}

} // namespace rankdbg::dap
