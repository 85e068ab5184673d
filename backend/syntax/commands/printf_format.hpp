// The formats of `printf`, applied to values as the ranks print them.
#pragma once

#include "base/result.hpp"

#include <optional>
#include <vector>

namespace rankdbg {

struct Conversion {
    std::string before; // the plain text that leads up to it
    std::string flags;  // with the width and precision
    int bits = 32;      // of an integer
    char letter = 'd';

    [[nodiscard]] bool takesInteger() const {
        return std::string_view("diuoxXc").find(letter) != std::string_view::npos;
    }
    [[nodiscard]] bool takesReal() const { return !takesInteger() && letter != 's' && letter != 'p'; }
    // `single`: the value has single precision, so its digits stand for the nearest float.
    [[nodiscard]] Result<std::string> apply(std::string_view value, bool single = false) const;
};

struct PrintfFormat {
    std::vector<Conversion> conversions;
    std::string end;
};

// An error unless the format takes just that many arguments.
Result<PrintfFormat> parsePrintfFormat(std::string_view format, std::size_t arguments);
// Takes a C string or character literal from the front of the text, and resolves its escapes.
std::optional<std::string> takeStringLiteral(std::string_view& text);

} // namespace rankdbg
