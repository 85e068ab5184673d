// The style, the palette and the one style sheet, in light and in dark.
#pragma once

#include <QString>

namespace rankdbg::gui {

// Sets the application up with the theme that the user chose last.
void applyStyle();
// "light", "dark", or "system" for what the desktop's palette suggests.
QString chosenTheme();
void chooseTheme(const QString& theme);

} // namespace rankdbg::gui
