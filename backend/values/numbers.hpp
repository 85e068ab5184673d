// The kinds of number that Fortran has, as C++ types, and the C library's functions on each.
#pragma once

#include "base/numbers.hpp"
#include "symbols/problem.hpp"

#include <cfloat>
#include <cmath>

namespace rankdbg::values {

// Integers of every kind are computed in the widest, and must fit their own when they are stored.
__extension__ using Int = __int128;
__extension__ using Bits = unsigned __int128;
#if LDBL_MANT_DIG == 113
using Quad = long double;
#else
__extension__ using Quad = __float128;
#endif

// Calls `use` with a zero of the type that a real kind means.
template <class Use>
auto withReal(int kind, Use use) {
    if (kind == 4) {
        return use(0.0F);
    }
    if (kind == 8) {
        return use(0.0);
    }
    if (kind != 10 && kind != 16) {
        symbols::invalid("rankdbg has no real numbers of kind " + std::to_string(kind) + '.');
    }
    return kind == 10 ? use(0.0L) : use(Quad{0});
}

template <class T>
void storeNumber(char* to, T number) {
    std::memcpy(to, &number, sizeof number);
}

template <class T>
bool isNan(T number) {
    return __builtin_isnan(number) != 0;
}

template <class T>
bool isFinite(T number) {
    return __builtin_isfinite(number) != 0;
}

template <class T>
bool isNegative(T number) {
    return __builtin_signbit(number) != 0;
}

template <class T>
T magnitude(T number) {
    return isNegative(number) ? -number : number;
}

// One function in its four precisions.
template <template <class> class Signature>
struct RealFunction {
    Signature<float> single;
    Signature<double> twice;
    Signature<long double> extended;
    Signature<Quad> quadruple;

    template <class T, class... More>
    T operator()(T first, More... more) const {
        if constexpr (std::is_same_v<T, float>) {
            return single(first, more...);
        } else if constexpr (std::is_same_v<T, double>) {
            return twice(first, more...);
        } else if constexpr (std::is_same_v<T, long double>) {
            return extended(first, more...);
        } else {
            return quadruple(first, more...);
        }
    }
};
template <class T>
using OfOne = T (*)(T);
template <class T>
using OfTwo = T (*)(T, T);

// By C's name, such as "tgamma". The name must be one that numbers.cpp lists.
const RealFunction<OfOne>& functionOfOne(std::string_view name);
const RealFunction<OfTwo>& functionOfTwo(std::string_view name);

// What the standard's model says of a real kind.
struct RealModel {
    int digits = 0;
    int leastExponent = 0;
    int mostExponent = 0;

    static RealModel of(int kind);
    [[nodiscard]] Quad epsilon() const;
    [[nodiscard]] Quad tiny() const;
    [[nodiscard]] Quad huge() const;
};

Int hugeInteger(int kind);
std::string decimal(Int number);
// With the digits that read back as the same number. A NaN shows its sign and bits, as GDB's does.
std::string realText(const char* bytes, int kind);
// The number nearest to a decimal text, as the compiler rounds a literal.
void parseReal(const std::string& text, int kind, char* to);

} // namespace rankdbg::values
