// Stacks as one tree, outermost frame first.

#include "present/format.hpp"
#include "present/format_data.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

// The level of the innermost frame that these ranks show, if it is the same on all.
std::optional<int> firstLevelOf(const RankSet& ranks, const Answers& stacks) {
    std::optional<int> level;
    for (const auto& [those, stack] : stacks) {
        if (those.intersects(ranks) &&
            level.value_or(stack.firstLevel.value_or(0)) != stack.firstLevel.value_or(0)) {
            return std::nullopt;
        }
        level = those.intersects(ranks) ? stack.firstLevel.value_or(0) : level;
    }
    return level.value_or(0);
}

// The frame's level, if it is the same on all its ranks. `shortened` are the stacks that lack inner frames.
std::optional<int> levelOf(const StackNode& node, const Answers& shortened) {
    RankSet deeper;
    auto level = node.children.empty() ? firstLevelOf(node.ranks, shortened) : std::nullopt;
    for (const auto& child : node.children) {
        const auto below = levelOf(child, shortened);
        const bool agrees = below && (deeper.empty() || level == *below + 1);
        level = agrees ? std::optional(*below + 1) : std::nullopt;
        deeper |= child.ranks;
    }
    return deeper.empty() || deeper == node.ranks ? level : std::nullopt;
}

// A chain of calls is not indented; only a parting is.
void addBranches(RankRows& rows, const std::vector<StackNode>& nodes, const RankSet& parent,
                 const std::string& trunk, const Answers& shortened) {
    const bool parts = nodes.size() > 1 || (!nodes.empty() && nodes.front().ranks != parent);
    for (const auto& node : nodes) {
        const bool last = &node == &nodes.back();
        const auto level = levelOf(node, shortened);
        rows.add(node.ranks,
                 fmt::format("{}{}{}{}", trunk,
                             !parts ? ""
                             : last ? "`- "
                                    : "|- ",
                             level ? fmt::format("#{} ", *level) : "", describe(node.frame.place)));
        addBranches(rows, node.children, node.ranks, trunk + (!parts ? "" : last ? "   " : "|  "), shortened);
    }
}

} // namespace

std::string formatStacks(const Answers& groups) {
    RankRows rows;
    RankSet unwound;
    for (const auto& [ranks, answer] : groups) {
        unwound |= answer.frames ? ranks : RankSet();
        if (answer.cut) {
            rows.add(ranks, "(the stack is deeper than this: its outer frames are cut)");
        }
    }
    const bool shortened =
        std::ranges::any_of(groups, [](const auto& group) { return group.value.firstLevel.has_value(); });
    addBranches(rows, mergeStacks(groups), unwound, "", shortened ? groups : Answers());
    for (const auto& [ranks, answer] : groups) {
        if (!answer.frames) {
            rows.add(ranks, formatAnswer(answer));
        }
    }
    return rows.text() + formatOtherThreads(groups);
}

} // namespace rankdbg
