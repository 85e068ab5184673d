// Asks for a file, and writes an array or its picture there.
#pragma once

#include "gui/session/session.hpp"

namespace rankdbg::gui {

// `suffix` is ".npy" or ".csv". The session writes the files, one for each rank.
void exportNumbers(QWidget* parent, Session& session, const std::string& expression, const RankSet& ranks,
                   const QString& suffix);
void exportPicture(QWidget* picture, Session& session);

} // namespace rankdbg::gui
