// The program's source files and functions that match a filter, the likeliest first.
#pragma once

#include "gui/models/tree_model.hpp"

#include <string>

namespace rankdbg::gui {

class FileModel : public TreeModel {
public:
    FileModel() : TreeModel({"Name", "Folder"}) {}

    struct Entry {
        std::string name; // a path or a function
        bool isFunction = false;
    };

    // Both take effect at the next setFilter.
    void setFunctions(std::vector<std::string> functions) { functions_ = std::move(functions); }
    void setPaths(std::vector<std::string> paths) { paths_ = std::move(paths); }
    void setFilter(const QString& filter);

    [[nodiscard]] std::size_t total() const { return paths_.size(); }
    [[nodiscard]] const Entry& entryAt(int row) const { return shown_.at(row); }

private:
    std::vector<std::string> paths_;
    std::vector<std::string> functions_;
    std::vector<Entry> shown_;
};

} // namespace rankdbg::gui
