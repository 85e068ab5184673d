#include "filters/fortran_intrinsics.hpp"

#include "base/text.hpp"
#include "values/elemental.hpp"

#include <algorithm>

namespace rankdbg::filters {
namespace {

using values::Category;
using values::Element;

bool isAmong(const std::string& name, std::string_view names) {
    return std::ranges::count(split(names, ' '), name) > 0;
}

Number constantLike(const Number& number, double value) {
    return Number::of(values::converted(values::Value::real(value, 8), number.type));
}

// The difference of a number and its whole part is exact.
Term rounded(const std::string& name, const Number& real, const Element& result) {
    const auto whole = convert(real, Element::of(Category::Integer, 8));
    const auto rest = calculate('-', real, convert(whole, real.type));
    const bool nearest = name != "floor" && name != "ceiling";
    const auto up =
        name == "floor" ? 0 : compare(nearest ? ">=" : ">", rest, constantLike(real, nearest ? 0.5 : 0));
    const auto down =
        name == "ceiling" ? 0 : compare(nearest ? "<=" : "<", rest, constantLike(real, nearest ? -0.5 : 0));
    return convert({whole.type, whole.term + up - down}, result).term;
}

Term extreme(bool most, const std::vector<Number>& arguments) {
    auto best = arguments.front();
    for (const auto& next : std::span(arguments).subspan(1)) {
        const auto type = values::commonType(best.type, next.type);
        const auto one = convert(best, type);
        const auto other = convert(next, type);
        const auto better = compare(most ? ">" : "<", other, one);
        best = {type, choose(one.isReal() ? choose(better, 1, isNan(one)) : better, other.term, one.term)};
    }
    return best.term;
}

std::optional<Term> ofTwo(const std::string& name, const Number& left, const Number& right) {
    const auto isNegative = [](const Number& one) { return one.isReal() ? signBit(one) : less(one.term, 0); };
    const auto sameSign = [&](const Number& one) { return equal(isNegative(one), isNegative(right)); };
    if (isAmong(name, "mod modulo")) {
        const auto rest = calculate('%', left, right);
        return name == "mod"
                   ? rest.term
                   : choose(rest.term, choose(sameSign(rest), rest.term, rest.term + right.term), 0);
    }
    if (isAmong(name, "sign dsign isign")) {
        return choose(sameSign(left), left.term, negated(left).term);
    }
    if (isAmong(name, "iand ior ieor")) {
        return Term::of(name == "iand" ? Op::And : name == "ior" ? Op::Or : Op::Xor, {left.term, right.term});
    }
    return std::nullopt;
}

Term atLeastZero(const Term& extent) {
    return choose(less(extent, 0), 0, extent);
}

} // namespace

std::optional<Term> elementalIntrinsic(const std::string& name, const std::vector<Number>& arguments,
                                       const Element& result) {
    const Number& first = arguments.front();
    if (isAmong(name, "abs dabs iabs")) {
        return absolute(first).term;
    }
    if (isAmong(name, "sqrt dsqrt")) {
        return squareRoot(first).term;
    }
    if (isAmong(name, "isnan ieee_is_nan ieee_is_finite")) {
        return name == "ieee_is_finite" ? isFinite(first) : isNan(first);
    }
    if (isAmong(name, "int ifix idint real float sngl dble dfloat") && !first.type.is(Category::Logical)) {
        return convert(first, result).term;
    }
    if (isAmong(name, "nint idnint floor ceiling")) {
        return rounded(name, first, result);
    }
    if (isAmong(name, "max min max0 min0 amax1 amin1 dmax1 dmin1")) {
        return extreme(name.find("max") != std::string::npos, arguments);
    }
    if (name == "btest") {
        const auto& place = arguments.at(1).term;
        return require(less(place, std::int64_t{8} * first.size(), false),
                       Term::of(Op::And, {Term::of(Op::ShiftRight, {first.term, place}), 1}));
    }
    return arguments.size() == 2 && isAmong(name, "mod modulo sign dsign isign iand ior ieor")
               ? ofTwo(name, convert(first, result), convert(arguments[1], result))
               : std::nullopt;
}

bool isInquiry(const std::string& name) {
    return isAmong(name, "allocated associated present size lbound ubound");
}

std::optional<Term> inquiry(const std::string& name, const Object& object,
                            std::optional<std::int64_t> dimension) {
    if (name == "present") {
        return object.present;
    }
    if (name == "allocated" || name == "associated") {
        return object.allocated && !dimension ? std::optional(require(object.present, *object.allocated))
                                              : std::nullopt;
    }
    if (object.dimensions.empty() ||
        (dimension ? *dimension < 1 || *dimension > std::ssize(object.dimensions) : name != "size")) {
        return std::nullopt;
    }
    const auto chosen = std::span(object.dimensions)
                            .subspan(static_cast<std::size_t>(dimension.value_or(1) - 1),
                                     dimension ? 1 : std::dynamic_extent);
    Term count = 1;
    for (const auto& along : chosen) {
        if (!along.extent) {
            return std::nullopt;
        }
        count = Term::of(Op::CheckedMultiply, {count, atLeastZero(*along.extent)});
    }
    const auto lower = choose(count, chosen.front().lower, 1);
    return require(both(object.present, object.allocated.value_or(1)), name == "size" ? count
                                                                       : name == "lbound"
                                                                           ? lower
                                                                           : lower + count - 1);
}

// By squaring, in the ordinary evaluator's order.
Number wholePower(const Number& base, std::int64_t exponent) {
    constexpr std::int64_t largest = 64;
    if (exponent > largest || exponent < (base.isReal() ? -largest : 0)) {
        refuse("It has a large or negative exponent.");
    }
    const auto one = constantLike(base, 1);
    auto rest = static_cast<std::uint64_t>(std::abs(exponent));
    auto square = base;
    // A base that cannot be read is an error even under the exponent 0.
    auto result = (rest & 1U) != 0 ? base : Number{base.type, choose(base.term, one.term, one.term)};
    while ((rest >>= 1U) != 0) {
        square = calculate('*', square, square);
        result = (rest & 1U) != 0 ? calculate('*', result, square) : result;
    }
    return exponent < 0 ? calculate('/', one, result) : result;
}

} // namespace rankdbg::filters
