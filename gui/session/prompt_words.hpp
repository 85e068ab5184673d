// The session words its advice for the prompt. This puts it in terms of the window's own controls.
#pragma once

#include <QString>

namespace rankdbg::gui {

QString inWindowWords(QString message);

} // namespace rankdbg::gui
