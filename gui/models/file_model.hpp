// The program's source files that match a filter, the likeliest first.
#pragma once

#include "gui/models/tree_model.hpp"

#include <string>

namespace rankdbg::gui {

class FileModel : public TreeModel {
public:
    FileModel() : TreeModel({"File", "Folder"}) {}

    // Takes effect at the next setFilter.
    void setPaths(std::vector<std::string> paths) { paths_ = std::move(paths); }
    void setFilter(const QString& filter);

    [[nodiscard]] std::size_t total() const { return paths_.size(); }
    [[nodiscard]] const std::string& pathAt(int row) const { return shown_.at(row); }

private:
    std::vector<std::string> paths_;
    std::vector<std::string> shown_;
};

} // namespace rankdbg::gui
