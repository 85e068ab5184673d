// Stacks as one tree, outermost frame first.

#include "base/text.hpp"
#include "present/format.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

// The level of the innermost frame that these ranks show, if it is the same on all.
std::optional<int> firstLevelOf(const RankSet& ranks, const Answers<Backtrace>& stacks) {
    std::optional<int> level;
    for (const auto& [those, stack] : stacks) {
        if (!stack || !those.intersects(ranks)) {
            continue;
        }
        const int own = stack->firstLevel.value_or(0);
        if (std::exchange(level, own).value_or(own) != own) {
            return std::nullopt;
        }
    }
    return level.value_or(0);
}

// The frame's level, if it is the same on all its ranks. `shortened` are the stacks that lack inner frames.
std::optional<int> levelOf(const StackNode& node, const Answers<Backtrace>& shortened) {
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
                 const std::string& trunk, const Answers<Backtrace>& shortened) {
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

std::string formatStacks(const Answers<Backtrace>& groups) {
    if (!anyAnswered(groups)) {
        return formatGroups(errorsIn(groups));
    }
    RankRows rows;
    bool shortened = false;
    for (const auto& [ranks, stack] : groups) {
        shortened = shortened || (stack && stack->firstLevel);
        if (stack && stack->cut) {
            rows.add(ranks, "(the stack is deeper than this: its outer frames are cut)");
        }
    }
    addBranches(rows, mergeStacks(groups), answeredIn(groups), "", shortened ? groups : Answers<Backtrace>());
    for (const auto& [ranks, error] : errorsIn(groups)) {
        rows.add(ranks, textOf(error));
    }
    return rows.text() + formatOtherThreads(groups);
}

std::string formatOtherThreads(const Answers<Backtrace>& stacks) {
    std::map<std::pair<int, std::string>, Merger<Result<Backtrace>>> byThreads;
    for (const auto& [ranks, stack] : stacks) {
        for (const auto& group : stack && stack->threads ? *stack->threads : std::vector<ThreadGroup>()) {
            const auto first = RankSet::parse(group.threads).value_or(RankSet(Rank{})).front();
            byThreads[{first.value, group.threads}].add(ranks, Backtrace{.frames = group.frames});
        }
    }
    std::string text;
    for (auto& [threads, merger] : byThreads) {
        text += fmt::format("Thread{} {}:\n{}", parseInt(threads.second) ? "" : "s", threads.second,
                            formatStacks(merger.take()));
    }
    return text;
}

} // namespace rankdbg
