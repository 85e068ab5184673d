// Lets the user pick one of the program's files, functions, modules or types by typing some of its letters.
#pragma once

#include "gui/session/session.hpp"

class QWidget;

namespace rankdbg::gui {

// Both return at once. `chosen` is called with a path, and perhaps a line, unless the user cancels.
void pickSourceFile(QWidget* parent, Session& session, const std::function<void(const Place&)>& chosen);
void pickAmong(QWidget* parent, const QString& name, const std::vector<SourceSymbol>& symbols,
               const std::function<void(const Place&)>& chosen);

} // namespace rankdbg::gui
