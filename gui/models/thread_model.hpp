// One rank's threads. Below the selected one is its stack, innermost frame first.
#pragma once

#include "api/answers.hpp"
#include "gui/models/tree_model.hpp"

namespace rankdbg::gui {

class ThreadModel : public TreeModel {
public:
    struct Entry {
        Place place;
        std::optional<int> thread; // for a thread's row
        int depth = 0;             // for a frame's: 0 is the outermost
    };

    ThreadModel() : TreeModel({"Function", "Where"}) {}

    // Core files and reports may give a stack and no threads.
    void show(const std::vector<ThreadGroup>& threads, const Backtrace& stack);
    [[nodiscard]] const Entry* entryAt(const QModelIndex& index) const;

private:
    void addFrames(RowId parent, const Backtrace& stack);

    std::map<RowId, Entry> entries_;
};

} // namespace rankdbg::gui
