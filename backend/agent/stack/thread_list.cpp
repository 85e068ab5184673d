#include "agent/stack/thread_list.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

bool hasFrame(const Stack& stack, FrameKind kind) {
    return std::ranges::find(stack.frames(), kind, &Frame::kind) != stack.frames().end();
}

// An idle OpenMP worker has no frame of the user's, and is the program's all the same.
bool isOpenMp(const Frame& frame) {
    const auto library = frame.place.library.value_or("");
    return library.starts_with("libgomp") || library.starts_with("libomp.") || library.starts_with("libiomp");
}

} // namespace

Task<std::vector<ThreadView>> viewThreads(DebuggedRank& rank, bool all) {
    auto& threads = rank.threads();
    std::vector<ThreadView> views;
    for (const auto id : threads.all()) {
        if (!all && id != rank.thread() && threads.helpers.contains(id)) {
            continue;
        }
        const auto read = co_await rank.stacks().of(id);
        const auto stack =
            read ? *read
                 : std::make_shared<const Stack>(std::vector<mi::CodePoint>(), rank.libraries(), false);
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

Task<Result<ThreadView>> threadNumbered(DebuggedRank& rank, int number) {
    const auto views = co_await viewThreads(rank, true);
    if (number < 1 || number > std::ssize(views)) {
        co_return fail(ErrorKind::NotFound,
                       fmt::format("There is no thread {}. `info threads` lists them.", number));
    }
    co_return views[static_cast<std::size_t>(number - 1)];
}

Error noFrameAt(int level, const Stack& stack) {
    return {fmt::format("No frame at level {}: the levels are 0 to {}.", level, stack.frames().size() - 1),
            ErrorKind::NotFound};
}

Task<Result<Selection>> frameAt(DebuggedRank& rank, Viewpoint at) {
    auto frame = co_await rank.selection();
    if (frame && at.thread) {
        const auto thread = co_await threadNumbered(rank, *at.thread);
        frame = thread.map([](const ThreadView& view) { return Selection::of(view.stack, view.id, {}); });
    }
    if (!frame || !at.frame) {
        co_return frame;
    }
    if (*at.frame < 0 || *at.frame >= std::ssize(frame->stack->frames())) {
        co_return fail(noFrameAt(*at.frame, *frame->stack));
    }
    co_return Selection::of(frame->stack, frame->context.thread, at.frame);
}

} // namespace rankdbg::agent
