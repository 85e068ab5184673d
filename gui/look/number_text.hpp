// The program's values as a narrow cell shows them. The exact text stays with the model, for tips and copies.
#pragma once

#include <QString>
#include <functional>

namespace rankdbg::gui {

enum class NumberFormat { Shortest, AllDigits, Scientific, Hexadecimal, Binary };

// A Fortran string without the blanks at its end, which an assignment puts back.
QString withoutPadding(const QString& value);
// Rewrites each number in a value that the format suits. `type` is the value's, if that is known.
QString withFormat(const QString& value, NumberFormat format, const QString& type = {});
// The most telling form of a text that is too long: a number rounded, a procedure or member without what
// holds it, a list without its last entries, and a place with its line.
QString fitted(const QString& text, const std::function<bool(const QString&)>& fits);

} // namespace rankdbg::gui
