#include "gui/models/stack_model.hpp"

#include "gui/session/wording.hpp"
#include "present/answer_text.hpp"

namespace rankdbg::gui {
namespace {

// For each depth, the ranks whose selected frame is there.
std::map<int, RankSet> selectedByDepth(const Answers<Backtrace>& stacks) {
    std::map<int, RankSet> selected;
    for (const auto& [ranks, answer] : stacks) {
        if (answer) {
            selected[static_cast<int>(answer->frames.size()) - 1 - answer->level] |= ranks;
        }
    }
    return selected;
}

} // namespace

void StackModel::show(const Answers<Backtrace>& stacks) {
    constexpr std::size_t mostRows = 2000;
    struct Visit {
        const StackNode* node;
        RowId parent;
        int depth;
        bool branch; // it has siblings, so what it calls goes below it
    };
    std::vector<Visit> visits;
    const auto plan = [&](const std::vector<StackNode>& nodes, RowId parent, int depth) {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
            visits.push_back({&*node, parent, depth, nodes.size() > 1});
        }
    };

    beginResetModel();
    clearRows();
    entries_.clear();
    auto selected = selectedByDepth(stacks);
    const auto roots = mergeStacks(stacks);
    plan(roots, root, 0);
    while (!visits.empty() && entries_.size() < mostRows) {
        const auto [node, parent, depth, branch] = visits.back();
        visits.pop_back();
        const auto& place = node->frame.place;
        const auto id = addRow(
            parent,
            {.cells = {text(place.function.value_or("??")), fileAndLine(place), rankLabel(node->ranks)},
             .tip = text(describe(place)) + '\n' + capitalize(rankPhrase(node->ranks)),
             .bold = selected[depth].intersects(node->ranks),
             .muted = node->frame.kind != FrameKind::User});
        entries_[id] = {node->frame, node->ranks, depth};
        plan(node->children, branch || node->children.size() > 1 ? id : parent, depth + 1);
    }
    if (!visits.empty()) {
        addRow(root, {.cells = {"More branches are left out"},
                      .tip = "`where` in the console shows those of the focus.",
                      .muted = true});
    }
    for (const auto& [ranks, answer] : stacks) {
        if (!answer || answer->cut.value_or(false)) {
            const auto why = answer ? QString("Outer frames are left out") : text(answer.error().message);
            addRow(root, {.cells = {why, {}, rankLabel(ranks)}, .tip = why, .muted = true});
        }
    }
    endResetModel();
}

const StackModel::Entry* StackModel::entryAt(const QModelIndex& index) const {
    const auto entry = entries_.find(index.internalId());
    return entry == entries_.end() ? nullptr : &entry->second;
}

} // namespace rankdbg::gui
