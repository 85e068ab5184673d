#include "gui/source/lexers.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerfortran.h>

namespace rankdbg::gui {
namespace {

void paint(QsciLexer* lexer, QColor ink, std::initializer_list<int> styles) {
    for (const int style : styles) {
        lexer->setColor(ink, style);
    }
}

QsciLexer* plain(QsciLexer* lexer) {
    lexer->setDefaultPaper(color::paper);
    lexer->setFont(codeFont());
    lexer->setDefaultFont(codeFont());
    lexer->setPaper(color::paper);
    lexer->setColor(color::ink);
    return lexer;
}

QsciLexer* fortran(QsciLexer* lexer) {
    using Style = QsciLexerFortran77;
    paint(plain(lexer), color::comment, {Style::Comment});
    paint(lexer, color::keyword, {Style::Keyword, Style::DottedOperator, Style::Continuation});
    paint(lexer, color::intrinsic, {Style::IntrinsicFunction, Style::ExtendedFunction, Style::PreProcessor});
    paint(lexer, color::number, {Style::Number, Style::Label});
    paint(lexer, color::string,
          {Style::SingleQuotedString, Style::DoubleQuotedString, Style::UnclosedString});
    return lexer;
}

// QScintilla's own list ends at C++98.
class CppLexer : public QsciLexerCPP {
public:
    explicit CppLexer(QObject* parent)
        : QsciLexerCPP(parent),
          keywords_(
              QByteArray(QsciLexerCPP::keywords(1)) +
              " alignas alignof co_await co_return co_yield concept consteval constexpr constinit decltype"
              " final noexcept nullptr override requires restrict static_assert thread_local") {}

    [[nodiscard]] const char* keywords(int set) const override {
        return set == 1 ? keywords_.constData() : nullptr;
    }

    void refreshProperties() override {
        QsciLexerCPP::refreshProperties();
        // The lexer does not know the compiler's macros, so it cannot tell which #if branch is live.
        Q_EMIT propertyChanged("lexer.cpp.track.preprocessor", "0");
    }

private:
    QByteArray keywords_;
};

QsciLexer* cpp(QsciLexer* lexer) {
    using Style = QsciLexerCPP;
    paint(plain(lexer), color::comment,
          {Style::Comment, Style::CommentLine, Style::CommentDoc, Style::CommentLineDoc});
    paint(lexer, color::keyword, {Style::Keyword});
    paint(lexer, color::intrinsic, {Style::PreProcessor});
    paint(lexer, color::number, {Style::Number});
    paint(lexer, color::string, {Style::SingleQuotedString, Style::DoubleQuotedString, Style::RawString});
    return lexer;
}

} // namespace

QsciLexer* makeLexer(const QString& path, QObject* parent) {
    const auto name = path.section('/', -1);
    const auto suffix = name.contains('.') ? name.section('.', -1).toLower() : QString();
    const auto among = [&](const char* suffixes) { return QString(suffixes).split(' ').contains(suffix); };
    if (among("f for ftn f77 fpp")) {
        return fortran(new QsciLexerFortran77(parent));
    }
    if (among("f90 f95 f03 f08 f18 cuf")) {
        return fortran(new QsciLexerFortran(parent));
    }
    // The standard library's headers have no suffix.
    if (suffix.isEmpty() || among("c h cc cp cpp cxx c++ hh hpp hxx h++ ipp inl tcc cu cuh hip")) {
        return cpp(new CppLexer(parent));
    }
    return nullptr;
}

} // namespace rankdbg::gui
