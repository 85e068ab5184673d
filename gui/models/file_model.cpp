#include "gui/models/file_model.hpp"

#include "base/text.hpp"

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
        shown_.push_back({match.path});
    }
    // The libraries' functions come too, and their names are mostly the longer ones.
    constexpr std::size_t mostFunctions = 40;
    std::ranges::stable_sort(functions_, {}, &std::string::size);
    for (const auto& function : functions_) {
        if (!wanted.empty() && toLower(function).starts_with(wanted) &&
            shown_.size() < matches.size() + mostFunctions) {
            const auto name = QString::fromStdString(function);
            addRow(root, {.cells = {name, "function"}, .tip = name});
            shown_.push_back({function, true});
        }
    }
    endResetModel();
}

} // namespace rankdbg::gui
