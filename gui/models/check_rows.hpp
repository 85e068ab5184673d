// The rows of the panels of the checks.
#pragma once

#include "api/replies.hpp"
#include "gui/models/tree_model.hpp"

namespace rankdbg::gui {

// What, ranks and where: one row for each finding, in their order, and then one for each limit.
TreeRows findingRows(const std::vector<event::Finding>& findings, const std::vector<std::string>& limits);
// Rank, element, its value, the saved one and their difference.
TreeRows elementRows(const std::vector<ElementPair>& elements);
// Where, in use, blocks, growth and a remark: each line above its ranks, or each rank above its lines, the
// largest first. Its cost follows the ranks.
TreeRows heapRows(const Answers<HeapUse>& groups, bool byRank);

} // namespace rankdbg::gui
