#include "values/numbers.hpp"

#include <array>
#include <cstdlib>
#include <fmt/format.h>
#include <map>

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
// clang-format off
#define RANKDBG_OF_ONE(EACH)                                                                                \
    EACH(sqrt) EACH(exp) EACH(log) EACH(log10) EACH(sin) EACH(cos) EACH(tan) EACH(asin) EACH(acos)          \
    EACH(atan) EACH(sinh) EACH(cosh) EACH(tanh) EACH(asinh) EACH(acosh) EACH(atanh) EACH(erf) EACH(erfc)    \
    EACH(tgamma) EACH(lgamma) EACH(trunc) EACH(round) EACH(floor) EACH(ceil)
// clang-format on
#define RANKDBG_OF_TWO(EACH) EACH(pow) EACH(atan2) EACH(hypot) EACH(fmod)
// The lambda converts, since GCC 13 tells glibc's _Float128 from __float128.
#define RANKDBG_ENTRY(NAME)                                                                                  \
    {#NAME, {::NAME##f, ::NAME, ::NAME##l, [](auto... of) -> Quad { return RANKDBG_QUAD(NAME)(of...); }}},
#ifdef RANKDBG_QUADMATH
#include <quadmath.h>
#define RANKDBG_QUAD(NAME) ::NAME##q
#define strtof128 strtoflt128
#else
#define RANKDBG_QUAD(NAME) ::NAME##f128
#endif
#if !defined(RANKDBG_QUADMATH) && !__HAVE_FLOAT128 // glibc's headers show these to GCC alone
#define RANKDBG_DECLARE_ONE(NAME) rankdbg::values::Quad NAME##f128(rankdbg::values::Quad);
#define RANKDBG_DECLARE_TWO(NAME)                                                                            \
    rankdbg::values::Quad NAME##f128(rankdbg::values::Quad, rankdbg::values::Quad);
extern "C" {
RANKDBG_OF_ONE(RANKDBG_DECLARE_ONE)
RANKDBG_OF_TWO(RANKDBG_DECLARE_TWO)
rankdbg::values::Quad ldexpf128(rankdbg::values::Quad, int);
rankdbg::values::Quad strtof128(const char*, char**);
int strfromf128(char*, std::size_t, const char*, rankdbg::values::Quad);
}
#endif
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

namespace rankdbg::values {

const RealFunction<OfOne>& functionOfOne(std::string_view name) {
    static const std::map<std::string_view, RealFunction<OfOne>> all = {RANKDBG_OF_ONE(RANKDBG_ENTRY)};
    return all.at(name);
}

const RealFunction<OfTwo>& functionOfTwo(std::string_view name) {
    static const std::map<std::string_view, RealFunction<OfTwo>> all = {RANKDBG_OF_TWO(RANKDBG_ENTRY)};
    return all.at(name);
}

RealModel RealModel::of(int kind) {
    return kind == 4   ? RealModel{FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP}
           : kind == 8 ? RealModel{DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP}
                       : RealModel{kind == 10 ? 64 : 113, -16381, 16384};
}

Quad RealModel::epsilon() const {
    return RANKDBG_QUAD(ldexp)(1, 1 - digits);
}

Quad RealModel::tiny() const {
    return RANKDBG_QUAD(ldexp)(1, leastExponent - 1);
}

Quad RealModel::huge() const {
    return RANKDBG_QUAD(ldexp)(2 - epsilon(), mostExponent - 1);
}

Int hugeInteger(int kind) {
    return static_cast<Int>(~Bits{0} >> (129 - 8 * kind));
}

std::string decimal(Int number) {
    return fmt::format("{}", number);
}

std::string realText(const char* bytes, int kind) {
    const auto number = withReal(kind, [&](auto zero) { return Quad{loadNumber<decltype(zero)>(bytes)}; });
    const int digits = RealModel::of(kind).digits;
    if (isNan(number)) {
        Bits bits = 0;
        std::memcpy(&bits, bytes, static_cast<std::size_t>(kind));
        const auto stored = kind == 10 ? digits : digits - 1; // x87 stores the leading bit too
        const bool negative = (bits >> (8 * kind - 1)) != 0;
        return fmt::format("{}nan({:#x})", negative ? "-" : "", bits & ((Bits{1} << stored) - 1));
    }
    const auto shown = 1 + static_cast<int>(std::ceil(digits * std::log10(2.0)));
    if (kind <= 8) {
        return fmt::format("{:.{}g}", static_cast<double>(number), shown);
    }
    std::array<char, 64> text{};
#ifdef RANKDBG_QUADMATH
    quadmath_snprintf(text.data(), text.size(), "%.*Qg", shown, number);
#else
    strfromf128(text.data(), text.size(), fmt::format("%.{}g", shown).c_str(), number);
#endif
    return text.data();
}

void parseReal(const std::string& text, int kind, char* to) {
    withReal(kind, [&](auto zero) {
        using T = decltype(zero);
        if constexpr (std::is_same_v<T, float>) {
            storeNumber(to, std::strtof(text.c_str(), nullptr));
        } else if constexpr (std::is_same_v<T, double>) {
            storeNumber(to, std::strtod(text.c_str(), nullptr));
        } else if constexpr (std::is_same_v<T, long double>) {
            storeNumber(to, std::strtold(text.c_str(), nullptr));
        } else {
            storeNumber(to, static_cast<T>(strtof128(text.c_str(), nullptr)));
        }
    });
}

} // namespace rankdbg::values
