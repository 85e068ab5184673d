// The elemental intrinsics on numbers: mathematics and conversions.

#include "values/intrinsics.hpp"
#include "values/operators.hpp"

#include <complex>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using enum Category;
using Call = const Arguments&;

// `compute` takes the numbers of one real kind, and gives one.
template <class Compute>
Value onReals(std::vector<Value> operands, Compute compute) {
    const auto type = operands.front().element;
    const std::size_t last = operands.size() - 1;
    return elemental(std::move(operands), type, withReal(type.kind, [&](auto zero) -> Kernel {
                         return [compute, last](const char* const* in, char* out) {
                             using T = decltype(zero);
                             storeNumber<T>(out, compute(loadNumber<T>(in[0]), loadNumber<T>(in[last])));
                         };
                     }));
}

Value part(const Value& number, bool imaginary) {
    const auto type = Element::of(Real, number.element.kind);
    return elemental({number}, type, [size = type.size, imaginary](const char* const* in, char* out) {
        std::copy_n(in[0] + (imaginary ? size : 0), size, out);
    });
}

Value joined(const Value& real, const Value& imaginary, const Element& type) {
    const auto half = Element::of(Real, type.kind);
    return elemental({converted(real, half), converted(imaginary, half)}, type,
                     [size = half.size](const char* const* in, char* out) {
                         std::copy_n(in[1], size, std::copy_n(in[0], size, out));
                     });
}

Value ofComplex(std::string_view name, const Value& number) {
    return elemental({number}, number.element, withReal(number.element.kind, [&](auto zero) -> Kernel {
                         using T = decltype(zero);
                         if constexpr (std::is_floating_point_v<T>) {
                             using Z = std::complex<T>;
                             const std::map<std::string_view, Z (*)(const Z&)> all = {
                                 {"sqrt", std::sqrt}, {"exp", std::exp},   {"log", std::log},
                                 {"sin", std::sin},   {"cos", std::cos},   {"tan", std::tan},
                                 {"sinh", std::sinh}, {"cosh", std::cosh}, {"tanh", std::tanh}};
                             if (all.contains(name)) {
                                 return [compute = all.at(name)](const char* const* in, char* out) {
                                     storeNumber(out, compute(loadNumber<Z>(in[0])));
                                 };
                             }
                         }
                         invalid(fmt::format("rankdbg has no {} of {}.", name, number.element.name()));
                     }));
}

Value mathematical(std::string_view name, const Value& number) {
    requireType(number, {Real, Complex}, name);
    return number.is(Complex)
               ? ofComplex(name, number)
               : onReals({number}, [compute = functionOfOne(name)](auto x, auto) { return compute(x); });
}

// The standard wants both of one type. gfortran converts the narrower, and so does this.
std::vector<Value> alike(Call call, const std::string& first, const std::string& second) {
    const auto type =
        commonType(call.typed(first, {Integer, Real}).element, call.typed(second, {Integer, Real}).element);
    return {converted(call[first], type), converted(call[second], type)};
}

// `whole` serves integers and `real` reals.
template <class OnIntegers, class OnReals>
Value onEither(std::vector<Value> operands, OnIntegers whole, OnReals real) {
    const auto type = operands.front().element;
    const std::size_t last = operands.size() - 1;
    return type.is(Real)
               ? onReals(std::move(operands), real)
               : elemental(std::move(operands), type, [type, whole, last](const char* const* in, char* out) {
                     type.store(out, whole(type.load(in[0]), type.load(in[last])));
                 });
}

Int absolute(Int number) {
    return number < 0 ? static_cast<Int>(-static_cast<Bits>(number)) : number;
}

Value ofTwoReals(std::string_view name, const Value& left, const Value& right) {
    requireType(left, {Real}, name);
    return onReals({left, right}, [compute = functionOfTwo(name)](auto x, auto y) { return compute(x, y); });
}

Value absOf(Call call) {
    const Value& number = call.typed("a", {Integer, Real, Complex});
    return number.is(Complex) ? ofTwoReals("hypot", part(number, false), part(number, true))
                              : onEither(
                                    {number}, [](Int x, Int) { return absolute(x); },
                                    [](auto x, auto) { return magnitude(x); });
}

// mod has the sign of the dividend, and modulo that of the divisor.
Value remainderOf(Call call) {
    const bool floored = call.function() == "modulo";
    const auto whole = [floored](Int x, Int y) {
        if (y == 0) {
            unavailable("Division by zero");
        }
        const Int rest = y == -1 ? 0 : x % y;
        return floored && rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
    };
    return onEither(alike(call, "a", "p"), whole, [floored, fmod = functionOfTwo("fmod")](auto x, auto y) {
        const auto rest = fmod(x, y);
        return !floored || isNegative(rest) == isNegative(y) ? rest : rest == 0 ? -rest : rest + y;
    });
}

Value extremeArgument(Call call) {
    const bool most = call.function().find("max") != std::string::npos;
    auto best = call.typed("a1", {Integer, Real, Character});
    for (int i = 2; call.has(fmt::format("a{}", i)); ++i) {
        const auto [one, other] =
            comparable(best, call.typed(fmt::format("a{}", i), {Integer, Real, Character}), call.function());
        best = elemental(
            {one, other}, one.element,
            [most, order = orderOf(one.element), size = one.element.size](const char* const* in, char* out) {
                const auto found = order(in[1], in[0]);
                const bool second =
                    (most ? std::is_gt(found) : std::is_lt(found)) || !std::is_eq(order(in[0], in[0]));
                std::copy_n(in[second ? 1 : 0], size, out);
            });
    }
    return best;
}

Value classify(Call call) {
    const Value& number = call.typed("x", {Real});
    return elemental(
        {number}, Element::of(Logical, 4), withReal(number.element.kind, [&](auto zero) -> Kernel {
            return [finite = call.function() == "ieee_is_finite"](const char* const* in, char* out) {
                const auto x = loadNumber<decltype(zero)>(in[0]);
                storeNumber<std::int32_t>(out, (finite ? isFinite(x) : isNan(x)) ? 1 : 0);
            };
        }));
}

Value complexOf(Call call) {
    const auto type = call.result(Complex, call.function() == "dcmplx" ? call.defaults().doublePrecision
                                                                       : call.defaults().real);
    return call.has("y") ? joined(call.typed("x", {Integer, Real}), call.typed("y", {Integer, Real}), type)
                         : converted(call["x"], type);
}

Intrinsic function(std::string_view names, std::string_view inC) {
    return {names, "x", [inC](Call call) { return mathematical(inC, call["x"]); }};
}

// `inC` rounds to a whole number, which is then an integer or stays real.
Intrinsic rounding(std::string_view names, std::string_view inC, Category category) {
    return {names, "a kind?", [inC, category](Call call) {
                const Value& number = call.typed("a", {Real});
                return converted(mathematical(inC, number), category == Real
                                                                ? call.result(Real, number.element.kind)
                                                                : call.integerResult());
            }};
}

std::vector<Intrinsic> conversions() {
    return {
        rounding("aint dint", "trunc", Real),
        rounding("anint dnint", "round", Real),
        rounding("nint idnint", "round", Integer),
        rounding("floor", "floor", Integer),
        rounding("ceiling", "ceil", Integer),
        {"int ifix idint", "a kind?", [](Call call) { return converted(call["a"], call.integerResult()); }},
        {"real float sngl", "a kind?",
         [](Call call) {
             return converted(call["a"], call.result(Real, call["a"].is(Complex) ? call["a"].element.kind
                                                                                 : call.defaults().real));
         }},
        {"dble dfloat dreal", "a",
         [](Call call) { return converted(call["a"], Element::of(Real, call.defaults().doublePrecision)); }},
        {"logical", "l kind?",
         [](Call call) { return converted(call.typed("l", {Logical}), call.result(Logical, 4)); }},
        {"cmplx dcmplx", "x y? kind?", complexOf},
        {"aimag dimag imag", "z", [](Call call) { return part(call.typed("z", {Complex}), true); }},
        {"conjg dconjg", "z",
         [](Call call) {
             const Value& number = call.typed("z", {Complex});
             return joined(part(number, false), applyUnary("-", part(number, true)), number.element);
         }},
    };
}

} // namespace

std::vector<Intrinsic> numericIntrinsics() {
    std::vector<Intrinsic> all = {
        function("sqrt dsqrt", "sqrt"),
        function("exp dexp", "exp"),
        function("log dlog alog", "log"),
        function("log10 dlog10 alog10", "log10"),
        function("sin dsin", "sin"),
        function("cos dcos", "cos"),
        function("tan dtan", "tan"),
        function("asin dasin", "asin"),
        function("acos dacos", "acos"),
        function("atan datan", "atan"),
        function("gamma", "tgamma"),
        function("log_gamma", "lgamma"),
        {"sinh cosh tanh asinh acosh atanh erf erfc", "x",
         [](Call call) { return mathematical(call.function(), call["x"]); }},
        {"atan2 datan2", "y x",
         [](Call call) {
             const auto both = alike(call, "y", "x");
             return ofTwoReals("atan2", both[0], both[1]);
         }},
        {"hypot", "x y",
         [](Call call) {
             const auto both = alike(call, "x", "y");
             return ofTwoReals("hypot", both[0], both[1]);
         }},
        {"abs dabs iabs cabs cdabs", "a", absOf},
        {"mod modulo dmod amod", "a p", remainderOf},
        {"sign dsign isign", "a b",
         [](Call call) {
             return onEither(
                 alike(call, "a", "b"),
                 [](Int x, Int y) {
                     return (x < 0) == (y < 0) ? x : static_cast<Int>(-static_cast<Bits>(x));
                 },
                 [](auto x, auto y) { return isNegative(x) == isNegative(y) ? x : -x; });
         }},
        {"dim", "x y",
         [](Call call) {
             const auto both = alike(call, "x", "y");
             return onEither(
                 {applyBinary("-", both[0], both[1])}, [](Int x, Int) { return std::max<Int>(x, 0); },
                 [](auto x, auto) { return x <= 0 ? 0 : x; });
         }},
        {"max min max0 min0 amax1 amin1 dmax1 dmin1", "a1 a2 ...", extremeArgument},
        {"isnan ieee_is_nan ieee_is_finite", "x", classify},
    };
    std::ranges::move(conversions(), std::back_inserter(all));
    return all;
}

} // namespace rankdbg::values
