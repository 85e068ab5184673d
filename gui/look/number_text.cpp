#include "gui/look/number_text.hpp"

#include <QLocale>
#include <QRegularExpression>
#include <QtMath>
#include <fmt/core.h>

namespace rankdbg::gui {
namespace {

// A real of single precision is written with nine digits, and one of double precision with seventeen.
QString shortestDigits(const QString& written, const QString& type, bool scientific) {
    static const QRegularExpression wide("double|kind=(8|10|16)");
    bool readable = false;
    const double number = written.toDouble(&readable);
    const auto single = static_cast<float>(number);
    const auto exact = written.toStdString();
    const bool isSingle = !type.contains(wide) && fmt::format("{:.9g}", single) == exact;
    if (!readable || (!isSingle && !scientific && fmt::format("{:.17g}", number) != exact)) {
        return written; // it is wider than a double, or short already
    }
    const auto shortest =
        QString::fromStdString(isSingle ? fmt::format("{}", single) : fmt::format("{}", number));
    return scientific ? QString::number(shortest.toDouble(), 'e', QLocale::FloatingPointShortest) : shortest;
}

QString inBase(const QString& written, NumberFormat format) {
    const bool negative = written.startsWith('-');
    bool readable = false;
    const auto magnitude = written.mid(negative ? 1 : 0).toULongLong(&readable);
    const bool hexadecimal = format == NumberFormat::Hexadecimal;
    return readable ? QString(negative ? "-" : "") + (hexadecimal ? "0x" : "0b") +
                          QString::number(magnitude, hexadecimal ? 16 : 2)
                    : written;
}

// "ns::Grid<int>::halo(int) const at a.cpp:4" becomes "…halo at a.cpp:4", and "a%b(i)%rho(j)" "…rho(j)".
QString withOwnName(const QString& text) {
    static const QRegularExpression designator(
        R"(^(?:([A-Za-z_]\w*(?:\([^()]*\)|\[[^\]]*\])*)(?:%|->|\.))+((?1))$)");
    static const QRegularExpression fileName(R"(^[\w.]+$)");
    if (const auto match = designator.match(text); match.hasMatch() && !text.contains(fileName)) {
        return u'…' + match.captured(2);
    }
    static const QRegularExpression brackets(R"(<(?:[^<>]|(?R))*>|\((?:[^()]|(?R))*\)( const)?)");
    static const QRegularExpression numbered(R"(^(#\d+|Thread \S+:) )");
    if (const auto prefix = numbered.match(text).captured(); !prefix.isEmpty()) {
        return prefix + withOwnName(text.mid(prefix.size()));
    }
    if (!text.section(' ', 0, 0).contains("::") || text.startsWith('"')) {
        return text;
    }
    const auto bare = QString(text).remove(brackets);
    const auto name = bare.section(' ', 0, 0);
    return u'…' + name.section("::", -1) + bare.mid(name.size());
}

// "{74.960607084, 2}" becomes "{74.96, 2}".
QString withRoundedReals(const QString& list) {
    static const QRegularExpression real(R"((?<=[ ({,])-?\d+\.\d{4,}(e[-+]?\d+)?(?=[,)} ]))");
    QString brief;
    qsizetype copied = 0;
    for (const auto& match : real.globalMatch(list)) {
        bool readable = false;
        const double number = match.captured().toDouble(&readable);
        brief += list.mid(copied, match.capturedStart() - copied) +
                 (readable ? QString::number(number, 'g', 4) : match.captured());
        copied = match.capturedEnd();
    }
    return brief + list.mid(copied);
}

} // namespace

QString withoutPadding(const QString& value) {
    static const QRegularExpression padded(R"(^('[^']*'), ' ' <repeats \d+ times>$)");
    const auto match = padded.match(value);
    return match.hasMatch() ? match.captured(1) : value;
}

QString withFormat(const QString& value, NumberFormat format, const QString& type) {
    // A string, the bits of a NaN, or a number that is no part of a name.
    static const QRegularExpression token(
        R"re("(?:[^"\\]|\\.)*"?|'[^']*'?|(nan)\(\w*\)|(?<![\w.])(-?\d+(\.\d+)?(e[-+]?\d+)?)(?![\w.]| times))re");
    static const QRegularExpression real("real|complex|double|float");
    if (format == NumberFormat::AllDigits) {
        return value;
    }
    if (const auto bare = withoutPadding(value); bare != value) {
        return bare;
    }
    QString shown;
    qsizetype copied = 0;
    for (const auto& match : token.globalMatch(value)) {
        shown += value.mid(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        const auto number = match.captured(2);
        if (number.isEmpty()) {
            shown += match.captured(match.hasCaptured(1) ? 1 : 0);
        } else if (match.hasCaptured(3) || match.hasCaptured(4) || type.contains(real)) {
            shown += shortestDigits(number, type, format == NumberFormat::Scientific);
        } else {
            shown += format == NumberFormat::Hexadecimal || format == NumberFormat::Binary
                         ? inBase(number, format)
                         : number;
        }
    }
    return shown + value.mid(copied);
}

QString fitted(const QString& text, const std::function<bool(const QString&)>& fits) {
    static const QRegularExpression place(R"(:\d+$)");
    if (fits(text)) {
        return text;
    }
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    for (int digits = 15; isNumber && digits > 0; --digits) {
        if (auto rounded = QString::number(number, 'g', digits); fits(rounded)) {
            return rounded;
        }
    }
    const bool isList = text.startsWith('(') || text.startsWith('{');
    auto brief = isNumber                   ? QString(u'…') // a part of a number would be another number
                 : isList                   ? withRoundedReals(text)
                 : text.startsWith("std::") ? QString(text).remove("std::")
                                            : withOwnName(text);
    if (isNumber || fits(brief)) {
        return brief;
    }
    const auto line = place.match(brief).captured();
    qsizetype kept = 0;
    for (qsizetype step = qNextPowerOfTwo(static_cast<quint32>(brief.size())); step > 0; step /= 2) {
        kept += kept + step < brief.size() - line.size() && fits(brief.left(kept + step) + u'…' + line) ? step
                                                                                                        : 0;
    }
    // Nor does a list end in a part of one.
    while (isList && kept > 0 && !QString(" ({").contains(brief[kept - 1])) {
        --kept;
    }
    return brief.left(kept) + u'…' + line;
}

} // namespace rankdbg::gui
