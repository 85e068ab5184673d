// A rank's stacks and threads, and which frame is selected.

#include "agent/queries/queries.hpp"

namespace rankdbg::agent {
namespace {

std::optional<bool> flag(bool set) {
    return set ? std::optional(true) : std::nullopt;
}

// The stacks of the program's other threads, with equal ones merged. Nothing if it has only one.
Task<std::optional<std::vector<ThreadGroup>>> otherThreads(DebuggedRank& rank, mi::ThreadId shown,
                                                           bool full) {
    Merger<std::vector<Frame>> merger; // thread numbers are written as rank sets are
    int number = 0;
    for (const auto& view : co_await viewThreads(rank, false)) {
        if (++number; !view.helper && view.id != shown) {
            merger.add(RankSet(Rank{number}), full ? view.stack->unfolded() : view.stack->frames());
        }
    }
    std::vector<ThreadGroup> groups;
    for (auto& [numbers, frames] : merger.take()) {
        groups.push_back({numbers.toString(), std::move(frames)});
    }
    co_return groups.empty() ? std::nullopt : std::optional(groups);
}

} // namespace

Task<Result<Backtrace>> answer(AskedRank asked, command::Where query) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    const Stack& stack = *frame->stack;
    Backtrace backtrace{.cut = flag(stack.cut()),
                        .frames = query.full ? stack.unfolded() : stack.frames(),
                        .level = query.full ? frame->context.frame : frame->level};
    backtrace.threads = co_await otherThreads(asked.rank, frame->context.thread, query.full);
    co_return backtrace;
}

// With a viewpoint it only tells the place, as for `list`.
Task<Result<SelectedFrame>> answer(AskedRank asked, command::SelectFrame query) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    const auto last = std::ssize(frame->stack->frames()) - 1;
    const int from = query.level.value_or(frame->level);
    const auto level = static_cast<int>(std::clamp(long{from} + query.up, 0L, last));
    if (from < 0 || from > last) {
        co_return fail(noFrameAt(from, *frame->stack));
    }
    if (query.up != 0 && level == from) {
        co_return fail(ErrorKind::NotFound,
                       query.up > 0 ? "This is the outermost frame." : "This is the innermost frame.");
    }
    if (asked.at == Viewpoint()) {
        asked.rank.stacks().selectLevel(level);
    }
    co_return SelectedFrame{frame->stack->placeAt(level), level};
}

Task<Result<ThreadList>> answer(AskedRank asked, command::ListThreads query) {
    const auto frame = co_await asked.frame();
    if (!frame) {
        co_return fail(frame.error());
    }
    ThreadList list;
    int number = 0;
    for (const auto& [id, stack, helper] : co_await viewThreads(asked.rank, true)) {
        const bool current = id == frame->context.thread;
        if (++number; query.all || !helper || current) {
            const auto level = static_cast<std::size_t>(stack->userLevel().value_or(0));
            list.threads.push_back({std::to_string(number),
                                    {stack->userLevel() ? stack->frames()[level] : stack->unfolded().front()},
                                    flag(current),
                                    flag(helper)});
        }
    }
    co_return list;
}

Task<Result<SelectedThread>> answer(AskedRank asked, command::SelectThread query) {
    DebuggedRank& rank = asked.rank;
    if (const auto frame = co_await rank.selection(); !frame) {
        co_return fail(frame.error());
    }
    if (query.thread) {
        const auto thread = co_await threadNumbered(rank, *query.thread);
        if (!thread) {
            co_return fail(thread.error());
        }
        rank.stacks().selectThread(thread->id);
    }
    const auto views = co_await viewThreads(rank, true);
    const auto number = std::ranges::find(views, rank.thread(), &ThreadView::id) - views.begin() + 1;
    const auto frame = co_await rank.selection();
    co_return frame.map([&](const Selection& selected) {
        return SelectedThread{selected.place(), static_cast<int>(number)};
    });
}

} // namespace rankdbg::agent
