// The table of watches by rank: a sparkline in the head of each column, and a first column that stays in
// sight.
#pragma once

class QTableView;

namespace rankdbg::gui {

class WatchModel;

QTableView* makeWatchTable(WatchModel* model);
// Columns only grow, so that the table holds still from step to step and keeps the user's widths.
void fitWatchColumns(QTableView& table);

} // namespace rankdbg::gui
