#include "syntax/commands/printf_format.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

#include <cmath>
#include <cstdio>
#include <fmt/core.h>

namespace rankdbg {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view takeWhile(std::string_view& text, std::string_view allowed, std::size_t most = npos) {
    const auto taken = text.substr(0, std::min(text.find_first_not_of(allowed), most));
    text.remove_prefix(taken.size());
    return taken;
}

// The text starts behind the backslash, and is not empty.
char takeEscape(std::string_view& text) {
    if (const auto octal = takeWhile(text, "01234567", 3); !octal.empty()) {
        return static_cast<char>(parseInt(octal, 8).value_or(0));
    }
    const char letter = text.front();
    text.remove_prefix(1);
    const auto at = std::string_view("abefnrtv").find(letter);
    return at == npos ? letter : std::string_view("\a\b\033\f\n\r\t\v")[at];
}

// The format was checked by parsePrintfFormat, and `specification` matches the argument's type.
template <class Argument>
std::string printed(const std::string& specification, Argument argument) {
    std::string text(
        static_cast<std::size_t>(std::max(std::snprintf(nullptr, 0, specification.c_str(), argument), 0)),
        ' ');
    (void)std::snprintf(text.data(), text.size() + 1, specification.c_str(), argument);
    return text;
}

std::optional<long double> numberIn(std::string_view value) {
    const auto word = toLower(value);
    if (word == "true" || word == ".true." || word == "false" || word == ".false.") {
        return word.find("true") != npos ? 1 : 0;
    }
    return parseNumber(value);
}

// The characters of 'abc' in Fortran, or in C of: 0x4006 <name> "ab", 'c' <repeats 20 times>, "d"
std::optional<std::string> stringIn(std::string_view value) {
    if (value.size() > 1 && value.starts_with('\'') && value.ends_with('\'') &&
        value.find("' <repeats") == npos) {
        std::string text;
        for (std::size_t at = 1; at + 1 < value.size(); at += value.substr(at).starts_with("''") ? 2 : 1) {
            text += value[at];
        }
        return text;
    }
    if (value.starts_with("0x")) {
        value.remove_prefix(std::min(value.find_first_of("\"'"), value.size()));
    }
    std::optional<std::string> text;
    while (const auto piece = takeStringLiteral(value)) {
        int times = 1;
        if (constexpr std::string_view repeats = " <repeats "; value.starts_with(repeats)) {
            value.remove_prefix(repeats.size());
            times = parseInt(takeWhile(value, "0123456789")).value_or(1);
            takeWhile(value, " times>");
        }
        text = text.value_or("");
        for (; times > 0 && text->find('\0') == npos; --times) {
            *text += *piece;
        }
        takeWhile(value, ", ");
    }
    return value.empty() ? text : std::nullopt;
}

std::string integerText(const Conversion& conversion, long double number) {
    const auto bits = number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                                 : static_cast<std::uint64_t>(number);
    if (conversion.letter == 'c') {
        return printed('%' + conversion.flags + 'c', static_cast<int>(bits & 0xFFU));
    }
    const auto unused = static_cast<unsigned>(64 - conversion.bits);
    const auto specification = '%' + conversion.flags + "ll" + conversion.letter;
    return conversion.letter == 'd' || conversion.letter == 'i'
               ? printed(specification, static_cast<long long>(bits << unused) >> unused)
               : printed(specification, static_cast<unsigned long long>(bits << unused) >> unused);
}

} // namespace

std::optional<std::string> takeStringLiteral(std::string_view& text) {
    if (!text.starts_with('"') && !text.starts_with('\'')) {
        return std::nullopt;
    }
    std::string content;
    auto rest = text.substr(1);
    while (!rest.empty() && rest.front() != text.front()) {
        const char c = rest.front();
        rest.remove_prefix(1);
        content += c == '\\' && !rest.empty() ? takeEscape(rest) : c;
    }
    if (rest.empty()) {
        return std::nullopt;
    }
    text = rest.substr(1);
    return content;
}

Result<PrintfFormat> parsePrintfFormat(std::string_view format, std::size_t arguments) {
    constexpr std::size_t mostDigits = 3; // of a width or a precision
    PrintfFormat parsed;
    while (!format.empty()) {
        if (!format.starts_with('%') || format.starts_with("%%")) {
            parsed.end += format.front();
            format.remove_prefix(format.starts_with("%%") ? 2 : 1);
            continue;
        }
        const auto start = format;
        format.remove_prefix(1);
        Conversion conversion{std::exchange(parsed.end, {})};
        conversion.flags = takeWhile(format, "-+ #0", 5);
        conversion.flags += takeWhile(format, "0123456789", mostDigits);
        conversion.flags += takeWhile(format, ".", 1);
        conversion.flags += takeWhile(format, "0123456789", conversion.flags.ends_with('.') ? mostDigits : 0);
        const auto length = takeWhile(format, "hlLzjt", 2);
        conversion.bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
        const auto letter = takeWhile(format, "diuoxXcspfFeEgGaA", 1);
        if (letter.empty()) {
            return fail(
                fmt::format("printf cannot convert {}. Use %d, %u, %o, %x, %c, %s, %p, %f, %e or %g, with "
                            "a width and precision of up to 999.",
                            start.substr(0, start.size() - format.size() + 1)));
        }
        conversion.letter = letter.front();
        parsed.conversions.push_back(std::move(conversion));
    }
    if (parsed.conversions.size() != arguments) {
        return fail(fmt::format("The format takes {} value(s), but {} follow(s) it.",
                                parsed.conversions.size(), arguments));
    }
    return parsed;
}

Result<std::string> Conversion::apply(std::string_view value, bool single) const {
    if (letter == 's' || letter == 'p') {
        const auto text = value == "0x0"  ? std::optional<std::string>(letter == 'p' ? "(nil)" : "(null)")
                          : letter == 'p' ? std::optional<std::string>(value)
                                          : stringIn(value);
        return text ? Result<std::string>(printed('%' + flags + 's', text->c_str()))
                    : fail(fmt::format("%s needs a whole string, not {:.60}.", value));
    }
    const auto number = numberIn(value);
    if (!number || (takesInteger() && !(*number >= -0x1p63L && *number < 0x1p64L))) {
        return fail(fmt::format("%{} needs {}, not {:.60}.", letter,
                                takesInteger() ? "an integer" : "a number", value));
    }
    if (takesInteger()) {
        return integerText(*this, *number);
    }
    return printed('%' + flags + letter,
                   single ? double{static_cast<float>(*number)} : static_cast<double>(*number));
}

} // namespace rankdbg
