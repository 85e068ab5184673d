#include "gui/models/file_model.hpp"

#include "model/text.hpp"

#include <algorithm>

namespace rankdbg::gui {
namespace {

// Its fields are in the order that matches are sorted by.
struct Match {
    bool system; // a header of the compiler or of a library
    bool onlyInFolder;
    std::string name;
    std::string path;
    auto operator<=>(const Match&) const = default;
};

} // namespace

void FileModel::setFilter(const QString& filter) {
    const auto wanted = toLower(filter.toStdString());
    std::vector<Match> matches;
    for (const auto& path : paths_) {
        if (toLower(path).find(wanted) != std::string::npos) {
            const auto name = toLower(baseName(path));
            matches.push_back(
                {path.starts_with("/usr/"), name.find(wanted) == std::string::npos, name, path});
        }
    }
    std::ranges::sort(matches);

    beginResetModel();
    clearRows();
    shown_.clear();
    for (const auto& match : matches) {
        const auto path = QString::fromStdString(match.path);
        addRow(
            root,
            {.cells = {path.section('/', -1), path.section('/', 0, -2)}, .tip = path, .muted = match.system});
        shown_.push_back(match.path);
    }
    endResetModel();
}

} // namespace rankdbg::gui
