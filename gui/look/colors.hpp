// Every colour of the window, by what it means. They change with the theme, so read them when you draw.
#pragma once

#include <QColor>

namespace rankdbg::gui::color {

void useDark(bool dark);
inline bool isDark = false;

inline QColor window;
inline QColor paper;
inline QColor gutter;
inline QColor title;
inline QColor rule;
inline QColor ink;
inline QColor muted;
inline QColor stale;
inline QColor accent;
inline QColor selection;

inline QColor running;
inline QColor stopped;
inline QColor danger;
inline QColor notNumber;

inline QColor focusLine;
inline QColor otherLine;
inline QColor callerLine;

inline QColor infoPaper;
inline QColor warningPaper;
inline QColor errorPaper;

inline QColor keyword;
inline QColor intrinsic;
inline QColor comment;
inline QColor number;
inline QColor string;

// For things that differ in kind. They repeat after ten.
QColor category(std::size_t position);
// For numbers from 0 to 1. Its lightness rises evenly, so it reads in grey and with any colour vision.
QColor scale(double fraction);
QColor mix(const QColor& from, const QColor& to, double fraction);

} // namespace rankdbg::gui::color
