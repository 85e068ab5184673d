// The format of `x`, such as the 4xw of `x/4xw`, and the formats of `print` and `display`.
#pragma once

#include "base/result.hpp"

#include <optional>

namespace rankdbg {

struct MemoryFormat {
    std::optional<int> count; // a negative one looks backwards
    std::optional<char> letter;
    std::optional<char> unit;

    // Takes what is missing from the last format that was used, as GDB does.
    [[nodiscard]] MemoryFormat after(const MemoryFormat& last) const;
    [[nodiscard]] std::string text() const;
};

Result<MemoryFormat> parseMemoryFormat(std::string_view text);
// Whether it is one of the letters that `print` takes.
bool isValueFormat(std::string_view text);

} // namespace rankdbg
