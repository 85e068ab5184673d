#include "syntax/commands/memory_format.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

constexpr int mostUnits = 4096;

bool isAmong(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

} // namespace

MemoryFormat MemoryFormat::after(const MemoryFormat& last) const {
    MemoryFormat whole{count.value_or(1), letter.value_or(last.letter.value_or('x')), unit};
    if (whole.unit || whole.letter == 'i') {
        return whole;
    }
    if (whole.letter == 'a') {
        whole.unit = 'g';
    } else if (whole.letter == 'f') {
        whole.unit = last.unit == 'w' ? 'w' : 'g';
    } else {
        whole.unit = isAmong(*whole.letter, "cs") ? 'b' : last.unit.value_or('w');
    }
    return whole;
}

std::string MemoryFormat::text() const {
    return (count ? std::to_string(*count) : "") + std::string(letter ? 1 : 0, letter.value_or(' ')) +
           std::string(unit ? 1 : 0, unit.value_or(' '));
}

Result<MemoryFormat> parseMemoryFormat(std::string_view text) {
    MemoryFormat format;
    const auto number = text.substr(0, text.find_first_not_of("-0123456789"));
    if (!number.empty()) {
        format.count = number == "-" ? -1 : parseInt(number);
        if (!format.count || *format.count == 0 || *format.count > mostUnits || *format.count < -mostUnits) {
            return fail(
                fmt::format("The count is 1 to {}, not {}. For more, use `dump`.", mostUnits, number));
        }
    }
    for (const char letter : text.substr(number.size())) {
        if (!isAmong(letter, "bhwgxduotacfszi")) {
            return fail(fmt::format("/{} is not a format. Write a count, one of x d u o t a c f s z i, and a "
                                    "unit b, h, w or g, as in /4xw.",
                                    text));
        }
        (isAmong(letter, "bhwg") ? format.unit : format.letter) = letter;
    }
    return format;
}

bool isValueFormat(std::string_view text) {
    return text.size() == 1 && isAmong(text.front(), "xduotacfsz");
}

} // namespace rankdbg
