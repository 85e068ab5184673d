// Lets the user pick one of the program's source files or functions by typing a part of its name.
#pragma once

#include "gui/session/session.hpp"

class QWidget;

namespace rankdbg::gui {

// Returns at once. `chosen` is called with the file's path, and a function's line, unless the user cancels.
void pickSourceFile(QWidget* parent, Session& session, std::function<void(const Place&)> chosen);

} // namespace rankdbg::gui
