#include "agent/stack/thread_list.hpp"

#include "agent/queries/inspection.hpp"
#include "agent/stack/unwinding.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

struct ThreadView {
    mi::ThreadId id;
    std::shared_ptr<const Stack> stack;
    bool helper = false;
};

bool hasFrame(const Stack& stack, FrameKind kind) {
    return std::ranges::find(stack.frames(), kind, &Frame::kind) != stack.frames().end();
}

// An idle OpenMP worker has no frame of the user's, and is the program's all the same.
bool isOpenMp(const Frame& frame) {
    const auto library = frame.place.library.value_or("");
    return library.starts_with("libgomp") || library.starts_with("libomp.") || library.starts_with("libiomp");
}

// Without `all`, threads that are known as helpers are left out, which saves unwinding them.
Task<std::vector<ThreadView>> viewThreads(DebuggedRank& rank, DebuggedRank::Selection selected, bool all) {
    auto& threads = rank.threads();
    std::vector<ThreadView> views;
    for (const auto id : threads.all()) {
        auto stack = selected.stack;
        if (id != selected.context.thread) {
            if (!all && threads.helpers.contains(id)) {
                continue;
            }
            const auto points = co_await unwind(rank.gdb(), rank.libraries(), id);
            stack = std::make_shared<const Stack>(points.value_or(std::vector<mi::CodePoint>()),
                                                  rank.libraries(), false);
        }
        const bool helper = id != threads.first() && !hasFrame(*stack, FrameKind::User) &&
                            std::ranges::none_of(stack->unfolded(), isOpenMp);
        if (helper && hasFrame(*stack, FrameKind::Mpi)) { // any other may just not have reached its code yet
            threads.helpers.insert(id);
        }
        views.push_back({id, stack, helper});
    }
    std::ranges::stable_partition(views, [](const ThreadView& view) { return !view.helper; });
    co_return views;
}

std::optional<bool> flag(bool set) {
    return set ? std::optional(true) : std::nullopt;
}

} // namespace

Task<std::optional<std::vector<ThreadGroup>>> otherThreads(DebuggedRank& rank, bool full) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return std::nullopt;
    }
    Merger<std::vector<Frame>> merger; // thread numbers are written as rank sets are
    int number = 0;
    for (const auto& view : co_await viewThreads(rank, *selected, false)) {
        if (++number; !view.helper && view.id != selected->context.thread) {
            merger.add(RankSet(Rank{number}), full ? view.stack->unfolded() : view.stack->frames());
        }
    }
    std::vector<ThreadGroup> groups;
    for (auto& [numbers, frames] : merger.take()) {
        groups.push_back({numbers.toString(), std::move(frames)});
    }
    co_return groups.empty() ? std::nullopt : std::optional(groups);
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::ListThreads query) {
    const auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    std::vector<ThreadGroup> groups;
    int number = 0;
    for (const auto& [id, stack, helper] : co_await viewThreads(rank, *selected, true)) {
        const bool current = id == selected->context.thread;
        if (++number; query.all || !helper || current) {
            const auto level = static_cast<std::size_t>(stack->userLevel().value_or(0));
            groups.push_back({std::to_string(number),
                              {stack->userLevel() ? stack->frames()[level] : stack->unfolded().front()},
                              flag(current),
                              flag(helper)});
        }
    }
    co_return findingsOf(rank.rank(), {.threads = std::move(groups)});
}

Task<wire::Findings> inspect(DebuggedRank& rank, command::SelectThread query) {
    auto selected = co_await rank.selection();
    if (!selected) {
        co_return failure(rank, selected.error());
    }
    const auto views = co_await viewThreads(rank, *selected, true);
    const auto current = std::ranges::find(views, selected->context.thread, &ThreadView::id) - views.begin();
    const int number = query.thread.value_or(static_cast<int>(current) + 1);
    if (number < 1 || number > std::ssize(views)) {
        co_return failure(rank,
                          Error{fmt::format("There is no thread {}. `info threads` lists them.", number)});
    }
    rank.selectThread(views[static_cast<std::size_t>(number - 1)].id);
    selected = co_await rank.selection();
    co_return selected
        ? findingsOf(rank.rank(), {.place = selected->stack->placeAt(selected->level), .thread = number})
        : failure(rank, selected.error());
}

} // namespace rankdbg::agent
