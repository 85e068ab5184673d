#include "present/stack_tree.hpp"

namespace rankdbg {
namespace {

// True if frames were left out.
bool keepInner(std::vector<Frame>& frames, std::size_t count) {
    const bool more = frames.size() > count;
    frames.resize(std::min(frames.size(), count));
    return more;
}

} // namespace

std::vector<StackNode> mergeStacks(const Answers<Backtrace>& stacks) {
    std::vector<StackNode> roots;
    for (const auto& [ranks, answer] : stacks) {
        if (!answer) {
            continue;
        }
        auto* level = &roots;
        for (auto depth = answer->frames.size(); depth-- > 0;) {
            const Frame& frame = answer->frames[depth];
            auto node = std::ranges::find(*level, frame, &StackNode::frame);
            if (node == level->end()) {
                node = level->insert(node, StackNode{.frame = frame});
            }
            node->ranks |= ranks;
            level = &node->children;
        }
    }
    return roots;
}

Answers<Backtrace> shortenStacks(Answers<Backtrace> stacks, int count) {
    const auto most = static_cast<std::size_t>(std::abs(long{count}));
    Merger<Result<Backtrace>> merger;
    for (auto& [ranks, stack] : stacks) {
        if (stack && count > 0) {
            stack->cut = keepInner(stack->frames, most) ? std::optional(true) : stack->cut;
            for (std::size_t i = 0; stack->threads && i < stack->threads->size(); ++i) {
                keepInner((*stack->threads)[i].frames, most);
            }
        } else if (stack) {
            auto& frames = stack->frames;
            stack->firstLevel = static_cast<int>(frames.size() - std::min(frames.size(), most));
            frames.erase(frames.begin(), frames.begin() + *stack->firstLevel);
            stack->threads.reset();
        }
        merger.add(ranks, std::move(stack));
    }
    return merger.take();
}

} // namespace rankdbg
