// The style, the palette and the one style sheet, in light and in dark.
#pragma once

#include <QString>

namespace rankdbg::gui {

// Sets the application up with the theme that the user chose last.
void applyStyle();
// "light", "dark", or "system" for what the desktop's palette suggests.
QString chosenTheme();
void chooseTheme(const QString& theme);
// By so many points. 0 goes back to the size of the desktop.
void changeFontSize(int points);

} // namespace rankdbg::gui
