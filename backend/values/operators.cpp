#include "values/operators.hpp"

#include <complex>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

constexpr auto numbers = {Category::Integer, Category::Real, Category::Complex};

template <class T>
struct Pair {
    T re;
    T im = 0;

    Pair operator+(Pair other) const { return {re + other.re, im + other.im}; }
    Pair operator-(Pair other) const { return {re - other.re, im - other.im}; }
    Pair operator*(Pair other) const {
        return {re * other.re - im * other.im, re * other.im + im * other.re};
    }
    // Smith's method, which Fortran compilers use since it does not overflow early.
    Pair operator/(Pair other) const {
        if (magnitude(other.re) < magnitude(other.im)) {
            const T ratio = other.re / other.im;
            const T scale = other.re * ratio + other.im;
            return {(re * ratio + im) / scale, (im * ratio - re) / scale};
        }
        const T ratio = other.im / other.re;
        const T scale = other.im * ratio + other.re;
        return {(im * ratio + re) / scale, (im - re * ratio) / scale};
    }
};

template <class T>
Kernel arithmeticOn(char sign) {
    return [sign](const char* const* in, char* out) {
        const auto left = loadNumber<T>(in[0]);
        const auto right = loadNumber<T>(in[1]);
        storeNumber<T>(out, sign == '+'   ? left + right
                            : sign == '-' ? left - right
                            : sign == '*' ? left * right
                                          : left / right);
    };
}

Int combine(char sign, Int left, Int right) {
    Int result = 0;
    if (sign == '/' && right == 0) {
        unavailable("Division by zero");
    }
    const bool overflows = sign == '+'                  ? __builtin_add_overflow(left, right, &result)
                           : sign == '-'                ? __builtin_sub_overflow(left, right, &result)
                           : sign == '*' || right == -1 ? __builtin_mul_overflow(left, right, &result)
                                                        : ((result = left / right), false);
    if (overflows) {
        unavailable("The result overflows every kind of integer. Convert an operand with dble.");
    }
    return result;
}

// By squaring, in the order of the compiler's own routine.
template <class T, class Times>
T raised(T base, Int exponent, T one, Times times) {
    auto rest = exponent < 0 ? -static_cast<Bits>(exponent) : static_cast<Bits>(exponent);
    T result = (rest & 1U) != 0 ? base : one;
    while ((rest >>= 1U) != 0) {
        base = times(base, base);
        result = (rest & 1U) != 0 ? times(result, base) : result;
    }
    return result;
}

template <class T>
Kernel wholePower(const Element& exponent, T one) {
    return [exponent, one](const char* const* in, char* out) {
        const auto times = exponent.load(in[1]);
        const T result = raised(loadNumber<T>(in[0]), times, one, std::multiplies());
        storeNumber<T>(out, times < 0 ? one / result : result);
    };
}

Kernel integerPower(const Element& type) {
    return [type](const char* const* in, char* out) {
        const auto base = type.load(in[0]);
        const auto exponent = type.load(in[1]);
        const auto times = [](Int left, Int right) { return combine('*', left, right); };
        const bool vanishes = exponent < 0 && (base > 1 || base < -1);
        const auto result = vanishes ? 0 : raised(base, exponent, Int{1}, times);
        type.store(out, exponent < 0 && !vanishes ? combine('/', 1, result) : result);
    };
}

Value power(const Value& base, const Value& exponent) {
    const auto type = commonType(base.element, exponent.element);
    const bool complex = type.is(Category::Complex);
    if (type.is(Category::Integer)) {
        return elemental({converted(base, type), converted(exponent, type)}, type, integerPower(type));
    }
    if (exponent.is(Category::Integer)) {
        return elemental({base, exponent}, type, withReal(type.kind, [&](auto zero) {
                             return complex ? wholePower(exponent.element, Pair<decltype(zero)>{1})
                                            : wholePower(exponent.element, zero + 1);
                         }));
    }
    const auto kernel = withReal(type.kind, [complex](auto zero) -> Kernel {
        using T = decltype(zero);
        if (!complex) {
            return [pow = functionOfTwo("pow")](const char* const* in, char* out) {
                storeNumber(out, pow(loadNumber<T>(in[0]), loadNumber<T>(in[1])));
            };
        }
        if constexpr (std::is_floating_point_v<T>) {
            return [](const char* const* in, char* out) {
                storeNumber(out,
                            std::pow(loadNumber<std::complex<T>>(in[0]), loadNumber<std::complex<T>>(in[1])));
            };
        }
        invalid("rankdbg cannot raise to a power of complex(kind=16). Convert it with cmplx(z, kind=8).");
    });
    return elemental({converted(base, type), converted(exponent, type)}, type, kernel);
}

Value compare(const std::string& sign, const Value& left, const Value& right) {
    const auto [first, second] = comparable(left, right, sign);
    const bool below = sign[0] == '<' || sign == "/=";
    const bool above = sign[0] == '>' || sign == "/=";
    const bool equal = sign.ends_with('=') && sign != "/=";
    if (first.is(Category::Complex) && below != above) {
        invalid("Complex numbers have no order. Compare abs(z) or z%re.");
    }
    const auto result = Element::of(Category::Logical, 4);
    return elemental({first, second}, result,
                     [=, order = orderOf(first.element)](const char* const* in, char* out) {
                         const auto found = order(in[0], in[1]);
                         const bool holds = std::is_eq(found)   ? equal
                                            : std::is_lt(found) ? below
                                            : std::is_gt(found) ? above
                                                                : below && above;
                         storeNumber<std::int32_t>(out, holds ? 1 : 0);
                     });
}

Value logic(const std::string& sign, const Value& left, const Value& right) {
    // The result for each number of true operands, as bits.
    const unsigned table = sign == ".and." ? 0b100 : sign == ".or." ? 0b110 : sign == ".eqv." ? 0b101 : 0b010;
    const auto first = asLogical(left, sign);
    const auto second = asLogical(right, sign);
    const auto result = Element::of(Category::Logical, std::max(first.element.kind, second.element.kind));
    return elemental(
        {first, second}, result,
        [table, result, one = first.element, other = second.element](const char* const* in, char* out) {
            const int count = (one.load(in[0]) != 0 ? 1 : 0) + (other.load(in[1]) != 0 ? 1 : 0);
            result.storeBits(out, (table >> count) & 1U);
        });
}

Value concatenate(const Value& left, const Value& right) {
    requireType(left, {Category::Character}, "//");
    requireType(right, {Category::Character}, "//");
    const int kind = std::max(left.element.kind, right.element.kind);
    const auto one = Element::text(left.element.size / left.element.kind, kind);
    const auto other = Element::text(right.element.size / right.element.kind, kind);
    return elemental({converted(left, one), converted(right, other)},
                     Element::text((one.size + other.size) / kind, kind),
                     [one, other](const char* const* in, char* out) {
                         std::copy_n(in[1], other.size, std::copy_n(in[0], one.size, out));
                     });
}

// An address counts as its number. GDB's users write `flag == 1` and `(a > 0) + (b > 0)`, and most compilers
// take `flag == .true.`.
Value numeric(const Value& value) {
    return value.is(Category::Pointer)   ? converted(value, Element::of(Category::Integer, 8))
           : value.is(Category::Logical) ? converted(value, Element::of(Category::Integer, 4))
                                         : value;
}

// C's &, | and ^.
Value onBits(const std::string& sign, const Value& left, const Value& right) {
    if (left.is(Category::Logical) && right.is(Category::Logical)) {
        return logic(sign == "&" ? ".and." : sign == "|" ? ".or." : ".neqv.", left, right);
    }
    const auto first = numeric(left);
    const auto second = numeric(right);
    requireType(first, {Category::Integer}, sign);
    requireType(second, {Category::Integer}, sign);
    const auto type = commonType(first.element, second.element);
    return elemental(
        {first, second}, type,
        [type, mark = sign[0], one = first.element, other = second.element](const char* const* in,
                                                                            char* out) {
            const auto these = static_cast<Bits>(one.load(in[0]));
            const auto those = static_cast<Bits>(other.load(in[1]));
            type.storeBits(out, mark == '&' ? these & those : mark == '|' ? these | those : these ^ those);
        });
}

} // namespace

Kernel arithmetic(char sign, const Element& type) {
    if (type.is(Category::Integer)) {
        return [sign, type](const char* const* in, char* out) {
            type.store(out, combine(sign, type.load(in[0]), type.load(in[1])));
        };
    }
    return withReal(type.kind, [&](auto zero) {
        using T = decltype(zero);
        return type.is(Category::Complex) ? arithmeticOn<Pair<T>>(sign) : arithmeticOn<T>(sign);
    });
}

std::pair<Value, Value> comparable(const Value& left, const Value& right, std::string_view what) {
    const Element& one = left.element;
    const Element& other = right.element;
    if (one.is(Category::Character) && other.is(Category::Character)) {
        const auto type = Element::text(std::max(one.size / one.kind, other.size / other.kind),
                                        std::max(one.kind, other.kind));
        return {converted(left, type), converted(right, type)};
    }
    const auto first = numeric(left);
    const auto second = numeric(right);
    if (!first.element.isNumber() || !second.element.isNumber()) {
        left.requirePresent();
        right.requirePresent();
        invalid(fmt::format("{} cannot compare {} with {}.", what, one.name(), other.name()));
    }
    const auto type = commonType(first.element, second.element);
    return {converted(first, type), converted(second, type)};
}

Value asLogical(const Value& value, std::string_view what) {
    if (value.element.isNumber() || value.is(Category::Pointer)) {
        return compare("/=", value, Value::integer(0));
    }
    requireType(value, {Category::Logical}, what);
    return value;
}

bool holds(const Value& value) {
    const auto truth = asLogical(value, "A condition");
    bool all = true;
    truth.forEachPiece([&](std::int64_t, std::int64_t count, const char* bytes) {
        for (std::int64_t i = 0; i < count && all; ++i) {
            all = truth.element.load(bytes + i * truth.element.size) != 0;
        }
    });
    return all;
}

Value applyUnary(const std::string& sign, const Value& operand) {
    if (sign == ".not.") {
        const auto truth = asLogical(operand, sign);
        return elemental({truth}, truth.element, [type = truth.element](const char* const* in, char* out) {
            type.storeBits(out, type.load(in[0]) == 0 ? 1 : 0);
        });
    }
    if (sign == "~") {
        requireType(operand, {Category::Integer}, sign);
        return elemental({operand}, operand.element,
                         [type = operand.element](const char* const* in, char* out) {
                             type.storeBits(out, ~static_cast<Bits>(type.load(in[0])));
                         });
    }
    requireType(operand, numbers, sign);
    if (sign == "+" || operand.is(Category::Integer)) {
        return sign == "+" ? applyBinary("-", operand, Value::integer(0, 1))
                           : applyBinary("-", Value::integer(0, 1), operand);
    }
    return elemental({operand}, operand.element, withReal(operand.element.kind, [&](auto zero) -> Kernel {
                         return [size = operand.elementSize()](const char* const* in, char* out) {
                             for (std::size_t at = 0; at < size; at += sizeof zero) {
                                 storeNumber(out + at, -loadNumber<decltype(zero)>(in[0] + at));
                             }
                         };
                     }));
}

Value applyBinary(const std::string& sign, const Value& left, const Value& right) {
    if (sign == "//") {
        return concatenate(left, right);
    }
    if (sign.starts_with('.')) {
        return logic(sign, left, right);
    }
    if (sign.find_first_of("<>=") != std::string::npos) {
        return compare(sign, left, right);
    }
    if (sign == "&" || sign == "|" || sign == "^") {
        return onBits(sign, left, right);
    }
    const auto first = numeric(left);
    const auto second = numeric(right);
    requireType(first, numbers, sign);
    requireType(second, numbers, sign);
    if (sign == "**") {
        return power(first, second);
    }
    const auto type = commonType(first.element, second.element);
    return elemental({converted(first, type), converted(second, type)}, type, arithmetic(sign[0], type));
}

} // namespace rankdbg::values
