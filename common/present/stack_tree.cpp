#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

// True if frames were left out.
bool keepInner(std::vector<Frame>& frames, std::size_t count) {
    const bool more = frames.size() > count;
    frames.resize(std::min(frames.size(), count));
    return more;
}

} // namespace

std::vector<StackNode> mergeStacks(const Answers& stacks) {
    std::vector<StackNode> roots;
    for (const auto& [ranks, answer] : stacks) {
        if (!answer.frames) {
            continue;
        }
        auto* level = &roots;
        for (auto depth = answer.frames->size(); depth-- > 0;) {
            const Frame& frame = (*answer.frames)[depth];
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

Answers shortenStacks(Answers stacks, int count) {
    const auto most = static_cast<std::size_t>(std::abs(long{count}));
    Merger<Answer> merger;
    for (auto& [ranks, stack] : stacks) {
        if (stack.frames && count > 0) {
            stack.cut = keepInner(*stack.frames, most) ? std::optional(true) : stack.cut;
            for (std::size_t i = 0; stack.threads && i < stack.threads->size(); ++i) {
                keepInner((*stack.threads)[i].frames, most);
            }
        } else if (stack.frames) {
            stack.firstLevel = static_cast<int>(stack.frames->size() - std::min(stack.frames->size(), most));
            stack.frames->erase(stack.frames->begin(), stack.frames->begin() + *stack.firstLevel);
            stack.threads.reset();
        }
        merger.add(ranks, std::move(stack));
    }
    return merger.take();
}

std::string describe(const Place& place) {
    auto function = place.function.value_or("??");
    if (place.file && place.line) {
        return fmt::format("{} at {}:{}", function, *place.file, *place.line);
    }
    return place.library ? function + " in " + *place.library : function;
}

} // namespace rankdbg
