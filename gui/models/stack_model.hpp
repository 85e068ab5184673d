// The merged stacks, outermost frame first. Rows are indented only where ranks part, so that a deep
// stack fits a narrow dock.
#pragma once

#include "gui/models/tree_model.hpp"
#include "present/stack_tree.hpp"

namespace rankdbg::gui {

class StackModel : public TreeModel {
public:
    enum Column { Function, Where, Ranks };

    struct Entry {
        Frame frame;
        RankSet ranks;
        int depth = 0; // 0 is the outermost frame
        bool operator==(const Entry&) const = default;
    };

    StackModel() : TreeModel({"Function", "Where", "Ranks"}) {}

    void show(const Answers<Backtrace>& stacks);
    // The rows that tell of an error have none.
    [[nodiscard]] const Entry* entryAt(const QModelIndex& index) const;

private:
    std::map<RowId, Entry> entries_;
};

} // namespace rankdbg::gui
