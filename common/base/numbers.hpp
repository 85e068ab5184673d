// Numbers in a program's memory, and as GDB writes them.
#pragma once

#include <complex>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace rankdbg {

// Calls `use` with a zero of the C++ type that NumPy's name for it means. False if there is no such type.
template <class Use>
bool withNumberType(std::string_view dtype, Use use) {
    const auto is = [&](char kind, auto zero) {
        const bool matches = dtype == kind + std::to_string(sizeof zero);
        if (matches) {
            use(zero);
        }
        return matches;
    };
    return is('f', 0.0) || is('f', 0.0F) || is('f', 0.0L) || is('i', std::int8_t{}) ||
           is('i', std::int16_t{}) || is('i', std::int32_t{}) || is('i', std::int64_t{}) ||
           is('u', std::uint8_t{}) || is('u', std::uint16_t{}) || is('u', std::uint32_t{}) ||
           is('u', std::uint64_t{}) || is('b', std::uint8_t{}) || is('c', std::complex<float>()) ||
           is('c', std::complex<double>());
}

template <class T>
T loadNumber(const char* bytes) {
    T number;
    std::memcpy(static_cast<void*>(&number), bytes, sizeof number);
    return number;
}

// In bytes; 0 for a type that withNumberType does not know.
std::size_t sizeOfNumber(std::string_view dtype);
// With the digits that read back as the same number. A complex one is "(1.5,-2)".
std::string formatNumber(std::string_view dtype, const char* bytes);
std::string formatMean(long double mean);
// A value as GDB prints a real number or an integer. long double holds 64-bit integers.
std::optional<long double> parseNumber(std::string_view value);

} // namespace rankdbg
