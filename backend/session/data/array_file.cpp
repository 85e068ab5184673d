#include "session/data/array_file.hpp"

#include "base/numbers.hpp"

#include <bit>
#include <fmt/core.h>

namespace rankdbg::session {

std::string npyHeader(const ArrayData& array) {
    constexpr std::size_t alignment = 64;
    const std::string magic("\x93NUMPY\x01\x00", 8);
    std::string shape;
    for (const auto extent : array.shape) {
        shape += fmt::format("{},", extent);
    }
    auto text = fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({})}}",
                            std::endian::native == std::endian::little ? '<' : '>', array.dtype,
                            array.fortranOrder ? "True" : "False", shape);
    text.append(alignment - 1 - (magic.size() + 2 + text.size()) % alignment, ' ');
    text += '\n';
    return magic + static_cast<char>(text.size() & 0xFFU) + static_cast<char>(text.size() >> 8U) + text;
}

std::string csvText(const ArrayData& array, std::int64_t first, std::string_view bytes) {
    const auto columns = array.shape.size() > 1 ? array.shape.back() : 1;
    const auto size = sizeOfNumber(array.dtype);
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += size) {
        auto number = formatNumber(array.dtype, bytes.data() + at);
        if (const auto comma = number.find(','); comma != std::string::npos) { // (1,-2) is Python's (1-2j)
            number.replace(comma, 1, number[comma + 1] == '-' ? "" : "+");
            number.insert(number.size() - 1, "j");
        }
        text += number;
        text += ++first % columns == 0 ? '\n' : ',';
    }
    return text;
}

} // namespace rankdbg::session
