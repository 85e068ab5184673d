#include "base/numbers.hpp"

#include "base/text.hpp"

#include <cmath>
#include <fmt/core.h>
#include <limits>

namespace rankdbg {
namespace {

template <class T>
std::string text(T number) {
    if constexpr (std::is_integral_v<T>) {
        return std::to_string(number);
    } else if constexpr (std::is_floating_point_v<T>) {
        return std::isnan(number) ? "nan"
                                  : fmt::format("{:.{}g}", number, std::numeric_limits<T>::max_digits10);
    } else {
        return '(' + text(number.real()) + ',' + text(number.imag()) + ')';
    }
}

} // namespace

std::size_t sizeOfNumber(std::string_view dtype) {
    std::size_t size = 0;
    withNumberType(dtype, [&](auto zero) { size = sizeof zero; });
    return size;
}

std::string formatNumber(std::string_view dtype, const char* bytes) {
    std::string written;
    withNumberType(dtype, [&](auto zero) { written = text(loadNumber<decltype(zero)>(bytes)); });
    return written;
}

std::string formatMean(long double mean) {
    return fmt::format("{:.15g}", mean);
}

std::optional<long double> parseNumber(std::string_view value) {
    const std::string word(trim(value));
    char* end = nullptr;
    const auto number = std::strtold(word.c_str(), &end);
    const std::string_view rest = end;
    const bool whole = rest.empty() || rest.starts_with(" '"); // a char is written as 65 'A'
    return end != word.c_str() && whole && !word.starts_with("0x") ? std::optional(number) : std::nullopt;
}

} // namespace rankdbg
