#include "agent/stack/rank_stacks.hpp"

#include "agent/breakpoints/placement.hpp"
#include "agent/stack/unwinding.hpp"
#include <algorithm>

namespace rankdbg::agent {
namespace {

// GDB ends a stack at Fortran's main program only once it has read some library. A step counts frames, and
// needs them to end in the same place each time. The user's own program may be called main too.
void endAtMainProgram(symbols::Program& program, std::vector<mi::CodePoint>& points) {
    for (std::size_t at = 1; at < points.size(); ++at) {
        const auto pc = points[at].address - 1;
        const auto image = points[at].place.function == "main" ? program.imageAt(pc) : std::nullopt;
        const auto procedure = image ? image->binary->procedureAt(pc - image->bias) : symbols::Die();
        if (procedure && procedure.isFortran() && !procedure.flag(DW_AT_main_subprogram)) {
            points.resize(at);
        }
    }
}

} // namespace

Selection Selection::of(std::shared_ptr<const Stack> stack, mi::ThreadId thread, std::optional<int> level) {
    const int chosen = level ? *level : stack->userLevel().value_or(0);
    const mi::Context context{thread, stack->gdbFrame(chosen)};
    return {std::move(stack), chosen, context};
}

Task<Result<std::shared_ptr<const Stack>>> RankStacks::of(mi::ThreadId thread) {
    if (const auto known = stacks_.find(thread); known != stacks_.end()) {
        co_return known->second;
    }
    const int generation = generation_;
    const auto stack = co_await read(thread);
    co_return stack&& generation == generation_ ? stacks_.try_emplace(thread, *stack).first->second : stack;
}

Task<Result<std::shared_ptr<const Stack>>> RankStacks::read(mi::ThreadId thread) {
    // Right behind the stack, while GDB still has that thread's frames, the registers cost a third as much.
    auto unwinding = unwind(gdb_, libraries_, thread);
    auto registers =
        thread == this->thread() ? std::optional(gdb_.frames.frameRegisters(thread)) : std::nullopt;
    auto points = co_await unwinding;
    if (!points) {
        co_return fail(points.error());
    }
    endAtMainProgram(program_, *points);
    for (auto point = points->begin(); point != points->end(); ++point) {
        correctLine(program_, *point, point != points->begin());
    }
    const bool held = held_ == thread;
    if (const auto caller = held ? Stack(*points, libraries_, held).gdbFrame(0) : 0; caller > 0) {
        auto& point = points->at(static_cast<std::size_t>(caller));
        const auto line = co_await gdb_.symbols.lineAt(thread, point);
        point.place.line = line ? line : point.place.line;
        correctLine(program_, point, false);
    }
    Stack stack(*points, libraries_, held);
    if (registers) {
        stack.registers = co_await *registers;
    }
    if (stack.passesThroughPython()) {
        stack.showPython(co_await python_.of(thread));
    }
    co_return std::make_shared<const Stack>(std::move(stack));
}

Task<Result<int>> RankStacks::depthOf(Selection frame) {
    if (!frame.stack->cut()) {
        co_return frame.stack->depth();
    }
    co_await readLibraries(gdb_, libraries_, frame.context.thread);
    co_return co_await gdb_.frames.stackDepth(frame.context.thread);
}

bool RankStacks::isCurrent(const Stack* stack) const {
    return std::ranges::any_of(stacks_, [&](const auto& entry) { return entry.second.get() == stack; });
}

Task<Result<Selection>> RankStacks::selected() {
    const auto chosen = thread();
    const auto level = level_;
    const auto stack = co_await of(chosen);
    co_return stack.map([&](const auto& read) { return Selection::of(read, chosen, level); });
}

void RankStacks::selectThread(mi::ThreadId thread) {
    if (this->thread() != thread) {
        level_.reset();
    }
    thread_ = thread;
}

void RankStacks::forget() {
    ++generation_;
    stacks_.clear();
    level_.reset();
}

void RankStacks::threadsMove() {
    held_.reset();
    python_.threadsMove();
    forget();
}

} // namespace rankdbg::agent
