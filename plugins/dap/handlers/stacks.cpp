#include "dap/handlers/handlers.hpp"

#include "base/text.hpp"
#include "present/answer_text.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

// The other ends of a finding stand below the stack, as those of asynchronous code do in other debuggers.
void addRelated(Context& context, Rank rank, std::vector<StackFrame>& frames) {
    for (const auto& [role, ranks, place] : context.stops.relatedTo(rank)) {
        const int id = context.frames.add({Reference::Kind::Elsewhere, {rank}});
        StackFrame shown{id,
                         fmt::format("{} by {}: {}", role, ranks.describe(), place.function.value_or("??")),
                         context.sources.of(place)};
        if (shown.source) {
            shown.line = context.editor.lineOut(*place.line);
            shown.column = context.editor.firstColumn();
        }
        frames.push_back(shown);
    }
}

} // namespace

Task<Reply> handle(Call call, request::Threads /*arguments*/) {
    const bool ready = call.lifecycle.phase() == Phase::Ready;
    return now(body::Threads{ready ? call.context.threads.list() : std::vector<Thread>()});
}

Task<Reply> handle(Call call, request::StackTrace arguments) {
    Context& context = call.context;
    const auto rank = context.threads.liveRank(arguments.threadId);
    if (!rank) {
        co_return fail(rank.error());
    }
    const int first = arguments.startFrame.value_or(0);
    const int most = arguments.levels.value_or(0);
    if (first < 0 || most < 0) {
        co_return fail(R"("startFrame" and "levels" cannot be negative.)");
    }
    const auto stack = co_await context.frames.stack(*rank);
    if (!stack) {
        co_return fail(stack.error());
    }
    const int selected = stack->level;
    const int depth = static_cast<int>(stack->frames.size());
    body::StackTrace body{.totalFrames = depth + (stack->cut ? 1 : 0)};
    for (int level = first; level < body.totalFrames && (most == 0 || level - first < most); ++level) {
        StackFrame shown{context.frames.idOf({*rank, level, level == selected})};
        if (level == depth) {
            shown.name = "(the outer frames are cut)";
            shown.presentationHint = "label";
            body.stackFrames.push_back(shown);
            break;
        }
        const Frame& frame = stack->frames.at(static_cast<std::size_t>(level));
        shown.source = context.sources.of(frame.place);
        context.editor.say(context.sources.warnOnce(frame.place), "important");
        shown.name = shown.source ? frame.place.function.value_or("??") : describe(frame.place);
        if (shown.source) {
            shown.line = context.editor.lineOut(*frame.place.line);
            shown.column = context.editor.firstColumn();
        }
        // VS Code then opens the frame that the session has selected.
        if (level < selected || frame.kind != FrameKind::User) {
            shown.presentationHint = "subtle";
        }
        if (shown.source && level < selected) {
            shown.source->presentationHint = "deemphasize";
        }
        body.stackFrames.push_back(std::move(shown));
    }
    std::vector<StackFrame> related;
    addRelated(context, *rank, related);
    for (const auto& shown : related) {
        if (const int position = body.totalFrames++;
            position >= first && (most == 0 || position - first < most)) {
            body.stackFrames.push_back(shown);
        }
    }
    co_return body;
}

Task<Reply> handle(Call call, request::ExceptionInfo arguments) {
    const Context& context = call.context;
    return now(context.threads.liveRank(arguments.threadId).and_then([&](Rank rank) {
        return context.stops.exception(rank);
    }));
}

Task<Reply> handle(Call call, request::ReadSource arguments) {
    auto source = arguments.source.value_or(Source());
    source.sourceReference = source.sourceReference ? source.sourceReference : arguments.sourceReference;
    const auto path = call.context.sources.jobPath(source);
    if (!path) {
        co_return fail(path.error());
    }
    auto reading = call.context.session.ask(command::ReadSource{*path});
    const auto result = co_await reading;
    if (result.reply().sources.empty()) {
        co_return fail(result.error().message + " \"sourceMap\" says where the editor has the sources.");
    }
    body::Content body{join(result.reply().sources.front().lines, "\n") + '\n'};
    co_return body;
}

Task<Reply> handle(Call call, request::Scopes arguments) {
    Frames& frames = call.context.frames;
    const auto found = frames.find(arguments.frameId);
    if (!found) {
        return now(fail(found.error()));
    }
    if (found->kind == Reference::Kind::Elsewhere) { // it is a place, and no frame
        return now(body::Scopes());
    }
    // The protocol has no word for which thread the user looks at, and this is the nearest.
    call.context.threads.current = found->frame.rank;
    // As they are expensive, editors read the last two only when the user opens them.
    return now(body::Scopes{{{"Locals", frames.add({Reference::Kind::Locals, found->frame}), "locals"},
                             {"MPI", frames.add({Reference::Kind::Mpi, found->frame})},
                             {"Modules", frames.add({Reference::Kind::Modules, found->frame}), {}, true},
                             {"Globals", frames.add({Reference::Kind::Globals, found->frame}), {}, true}}});
}

} // namespace rankdbg::dap
