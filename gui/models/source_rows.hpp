// The rows of the views that lead to places in the source. Their cost follows the size of the program, so
// call them in the background.
#pragma once

#include "api/replies.hpp"
#include "gui/models/tree_model.hpp"

namespace rankdbg::gui {

// By folder, with only the paths that hold the filter. A folder with nothing but a folder shares its row.
TreeRows fileTree(const std::vector<std::string>& paths, const std::string& filter);
// Each name below the module, type or procedure that holds it.
TreeRows outlineTree(const std::vector<SourceSymbol>& symbols, const std::string& filter);
// By file.
TreeRows matchTree(const std::vector<SourceMatch>& matches);
// A name, what it is, and where. The files that match loosely are among them, and the likeliest come first.
TreeRows likeliestPlaces(const std::string& typed, const std::vector<std::string>& paths,
                         const std::vector<SourceSymbol>& symbols);

} // namespace rankdbg::gui
