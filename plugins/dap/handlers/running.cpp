#include "dap/handlers/handlers.hpp"

#include "dap/stops/stop_reasons.hpp"
#include "present/format.hpp"

namespace rankdbg::dap {
namespace {

Reply nothingOr(const Result<>& outcome) {
    return outcome ? Reply() : fail(outcome.error());
}

RankSet refusedIn(const CommandResult& result) {
    return ranksOf(errorsIn(result.reply));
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
    call.lifecycle.initialize(arguments);
    return now(body::Capabilities{exceptionFilters()});
}

Task<Reply> handle(Call call, Configuration arguments) {
    auto launching = call.lifecycle.launch(std::move(arguments), call.command == "attach");
    co_return nothingOr(co_await launching);
}

Task<Reply> handle(Call call, request::ConfigurationDone /*arguments*/) {
    call.lifecycle.configure();
    return now({});
}

Task<Reply> handle(Call call, const request::Restart& arguments) {
    return now(nothingOr(call.lifecycle.restart(arguments.arguments)));
}

Task<SharedResult> resume(Context& context, Request request) {
    auto& how = std::get<command::Resume>(request.command);
    how.background = true;
    const auto before = context.job.running();
    auto result = co_await context.session.ask(request);
    context.stops.continuing |= how.motion == Motion::Continue ? context.job.running() - before : RankSet();
    if (result->ok) {
        context.stops.noteUnmoved(refusedIn(*result));
    }
    co_return result;
}

Task<Reply> handle(Call call, request::Move arguments) {
    Context& context = call.context;
    const client::Job& job = context.job;
    const auto rank = call.context.threads.liveRank(arguments.threadId);
    if (!rank) {
        co_return fail(rank.error());
    }
    const command::Resume how{motionOf(call.command)};
    const bool continuing = how.motion == Motion::Continue;
    const auto& focus = job.focus;
    const bool alone =
        arguments.singleThread || (!continuing && (context.stepOneRank || !focus.contains(*rank)));
    const auto ranks =
        (alone ? RankSet(*rank) : focus | RankSet(*rank)) & (continuing ? job.live() : job.stopped());
    if (!ranks.contains(*rank)) {
        co_return fail("That rank is running. Pause it first.");
    }
    context.stops.following(*rank);
    const bool all = (job.stopped() - ranks).empty();
    const Request request{how, ranks.toString()};
    const auto result = co_await resume(context, request);
    if (!result->ok) {
        context.stops.expectStop();
        co_return fail(client::firstErrorOf(*result));
    }
    context.editor.say(formatResult(*result), "stderr");
    co_return continuing ? Body(body::Continue{all && refusedIn(*result).empty()}) : Body();
}

// Editors differ in the thread that they name when all run, so only single-stop takes it at its word.
Task<Reply> handle(Call call, request::Pause arguments) {
    const client::Job& job = call.context.job;
    auto ranks = job.ranks;
    if (const auto rank = call.context.threads.liveRank(arguments.threadId.value_or(0))) {
        call.context.threads.current = job.running().contains(*rank) ? *rank : call.context.threads.current;
        if (job.stopMode == StopMode::Single) {
            ranks = job.focus.contains(*rank) ? job.focus : RankSet(*rank);
        }
    } else if (arguments.threadId.value_or(0) > 0) {
        return now(fail(rank.error()));
    }
    call.context.stops.pause(ranks);
    return now({});
}

} // namespace rankdbg::dap
