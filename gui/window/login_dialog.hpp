// Asks the user what ssh wants to know: a password, a code, or whether to trust a host's key.
#pragma once

#include "gui/session/session.hpp"

class QWidget;

namespace rankdbg::gui {

// From now on, for as long as `window` lives.
void askLoginQuestions(Session& session, QWidget* window);

} // namespace rankdbg::gui
