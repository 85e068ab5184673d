// The watches as the top rows of a tree of variables.
#pragma once

#include "client/watch_table.hpp"
#include "gui/models/variable_model.hpp"

namespace rankdbg::gui {

// Each row has that rank's value, and what the other ranks have.
std::vector<VariableModel::Row> watchRows(const client::WatchTable& table, Rank rank,
                                          const RankSet& allRanks);

} // namespace rankdbg::gui
