#include "gui/models/watch_rows.hpp"

#include "gui/session/wording.hpp"
#include "present/comparison.hpp"

namespace rankdbg::gui {
namespace {

QString othersIn(const client::WatchColumn& column, Rank rank) {
    if (column.few.empty()) {
        const auto& all = column.comparison;
        return all.min && all.max
                   ? withFormat(text(*all.min) + " to " + text(*all.max), NumberFormat::Shortest)
                   : counted(std::ssize(column.values), "value");
    }
    auto others = column.few;
    std::erase_if(others, [rank](const auto& group) { return group.ranks.contains(rank); });
    return valuesByRank(others);
}

} // namespace

std::vector<VariableModel::Row> watchRows(const client::WatchTable& table, Rank rank,
                                          const RankSet& allRanks) {
    std::vector<VariableModel::Row> rows;
    for (const auto& column : table.columns) {
        const auto* value = column->at(rank);
        const bool differs = column->values.size() > 1;
        rows.push_back({.name = text(column->expression),
                        .expression = column->request.expression.value_or(""),
                        .value = value != nullptr ? text(value->text) : QString(),
                        .sameOn = value != nullptr && value->count == allRanks.size() ? "the same" : "",
                        .others = differs ? othersIn(*column, rank) : QString(),
                        // Opening it would call the program again.
                        .expandable = value != nullptr && value->expandable && !column->request.calls,
                        .failed = value == nullptr || value->failed,
                        .differs = differs && !differInAddressesOnly(column->few)});
    }
    return rows;
}

} // namespace rankdbg::gui
