#include "model/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg {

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

std::string describe(const Place& place) {
    auto function = place.function.value_or("??");
    if (place.file && place.line) {
        return fmt::format("{} at {}:{}", function, *place.file, *place.line);
    }
    return place.library ? function + " in " + *place.library : function;
}

} // namespace rankdbg
