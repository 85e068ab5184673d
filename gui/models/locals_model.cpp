#include "gui/models/locals_model.hpp"

#include "gui/client/wording.hpp"

namespace rankdbg::gui {
namespace {

constexpr qsizetype longestShown = 300;
constexpr qsizetype longestPreview = 30;
constexpr std::size_t mostChildren = 200;

QString valueText(const Answer& answer) {
    return text(answer.value.value_or(answer.error.value_or(""))) + (answer.cut.value_or(false) ? "…" : "");
}

RankSet allRanks(const Answers& groups) {
    std::vector<RankSet::Range> ranges;
    for (const auto& group : groups) {
        ranges.insert(ranges.end(), group.ranks.ranges().begin(), group.ranks.ranges().end());
    }
    return RankSet::fromRanges(std::move(ranges));
}

} // namespace

void LocalsModel::show(const std::vector<Variable>& variables) {
    beginResetModel();
    clearRows();
    for (const auto& variable : variables) {
        if (variable.groups.size() == 1) {
            const auto& [ranks, answer] = variable.groups.front();
            const auto value = valueText(answer);
            addRow(root, {.cells = {text(variable.name), shorten(value, longestShown), rankLabel(ranks)},
                          .tip = value,
                          .muted = !answer.value});
        } else {
            addDiffering(variable);
        }
    }
    endResetModel();
}

void LocalsModel::addDiffering(const Variable& variable) {
    const auto& groups = variable.groups;
    QString preview;
    for (auto group = groups.begin(); group != groups.end() && preview.size() <= longestPreview; ++group) {
        preview += (group == groups.begin() ? "" : " | ") + valueText(group->value);
    }
    if (preview.size() > longestPreview) { // cut short, it would read as one value
        preview = QString("%1 values, by rank").arg(groups.size());
    }
    const auto parent = addRow(
        root,
        {.cells = {text(variable.name), preview, rankLabel(allRanks(groups))},
         .tip = QString("%1 values. Expand the row to see which ranks have which.").arg(groups.size())});
    for (std::size_t shown = 0; shown < std::min(groups.size(), mostChildren); ++shown) {
        const auto& [ranks, answer] = groups[shown];
        const auto value = valueText(answer);
        addRow(parent, {.cells = {{}, shorten(value, longestShown), rankLabel(ranks)},
                        .tip = value,
                        .muted = !answer.value});
    }
    if (groups.size() > mostChildren) {
        addRow(parent, {.cells = {{}, QString("%1 more").arg(groups.size() - mostChildren)},
                        .tip = "Narrow the focus, or watch the variable, to see the others.",
                        .muted = true});
    }
}

} // namespace rankdbg::gui
