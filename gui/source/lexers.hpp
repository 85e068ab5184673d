// Syntax highlighting, chosen by a file's name as compilers do.
#pragma once

#include <QString>

class QObject;
class QsciLexer;

namespace rankdbg::gui {

// Null for a language that has no lexer.
QsciLexer* makeLexer(const QString& path, QObject* parent);

} // namespace rankdbg::gui
