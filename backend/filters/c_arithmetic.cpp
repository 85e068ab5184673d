#include "filters/c_arithmetic.hpp"

#include "base/text.hpp"

#include <map>

namespace rankdbg::filters {
namespace {

values::Element integerOfC(int size, bool isUnsigned = false) {
    return {values::Category::Integer, size, size, {}, isUnsigned};
}

values::Element realOfC(int size) {
    return values::Element::of(values::Category::Real, size);
}

values::Element usualType(const Number& left, const Number& right) {
    if (left.isReal() || right.isReal()) {
        return realOfC(std::max(left.isReal() ? left.size() : 0, right.isReal() ? right.size() : 0));
    }
    const int size = std::max(left.size(), right.size());
    return integerOfC(size,
                      (!left.hasSign() && left.size() == size) || (!right.hasSign() && right.size() == size));
}

std::optional<Number> realLiteralOfC(std::string text) {
    const int size = text.ends_with('f') ? 4 : 8;
    text.resize(text.size() - (size == 4 ? 1 : 0));
    if (text.find_first_not_of("0123456789.e+-") != std::string::npos) {
        return std::nullopt;
    }
    std::string bytes(static_cast<std::size_t>(size), '\0');
    values::parseReal(text, size, bytes.data());
    return Number::of(values::Value::ofBytes(realOfC(size), bytes));
}

// GDB's releases differ on a count beyond the width, and on a negative number that is shifted left.
Number shifted(bool leftwards, const Number& number, const Number& count) {
    const auto op = leftwards ? Op::ShiftLeft : number.hasSign() ? Op::ShiftRightSigned : Op::ShiftRight;
    const auto result = Number::ofBits(number.type, Term::of(op, {number.term, count.term}));
    return {result.type, require(less(count.term, std::int64_t{8} * number.size(), false), result.term)};
}

} // namespace

std::optional<Number> literalOfC(std::string_view text, bool real) {
    const auto lower = toLower(text);
    if (real) {
        return realLiteralOfC(lower);
    }
    char* end = nullptr;
    errno = 0;
    const auto number = std::strtoll(lower.c_str(), &end, 0);
    const std::string_view suffix = end;
    const bool wide = suffix.find('l') != std::string_view::npos;
    const bool isUnsigned = suffix.find('u') != std::string_view::npos;
    // Between 2^31 and 2^32 the type depends on GDB's release.
    const bool plain = number <= std::numeric_limits<std::int32_t>::max();
    if (errno != 0 || suffix.find_first_not_of("ul") != std::string_view::npos ||
        (!plain && !wide && number <= std::numeric_limits<std::uint32_t>::max())) {
        return std::nullopt;
    }
    return Number{integerOfC(plain && !wide ? 4 : 8, isUnsigned), number};
}

std::optional<values::Element> builtInTypeOfC(std::string_view name) {
    static const std::map<std::string_view, values::Element> types = {{"int", integerOfC(4)},
                                                                      {"unsigned", integerOfC(4, true)},
                                                                      {"unsigned int", integerOfC(4, true)},
                                                                      {"long", integerOfC(8)},
                                                                      {"unsigned long", integerOfC(8, true)},
                                                                      {"size_t", integerOfC(8, true)},
                                                                      {"long long", integerOfC(8)},
                                                                      {"float", realOfC(4)},
                                                                      {"double", realOfC(8)}};
    const auto found = types.find(trim(name));
    return found != types.end() ? std::optional(found->second) : std::nullopt;
}

Number castInC(const Number& number, const values::Element& to) {
    if (number.isReal() && to.isUnsigned) {
        return {to, require(isZero(signBit(number)), convert(number, to).term)};
    }
    return number.isReal() || to.is(values::Category::Real) ? convert(number, to)
                                                            : Number::ofBits(to, number.term);
}

Number promoted(const Number& number) {
    return number.type.is(values::Category::Pointer) ? Number{integerOfC(8, true), number.term}
           : number.size() < 4                       ? Number{integerOfC(4), number.term}
                                                     : number;
}

std::optional<Number> operatorOfC(const std::string& sign, const Number& left, const Number& right,
                                  const values::Element& truth) {
    const auto type = usualType(promoted(left), promoted(right));
    const auto first = castInC(promoted(left), type);
    const auto second = castInC(promoted(right), type);
    const bool whole = !first.isReal();
    if (sign == "==" || sign == "!=" || sign == "<" || sign == "<=" || sign == ">" || sign == ">=") {
        return Number{truth, compare(sign, first, second)};
    }
    if (left.type.is(values::Category::Pointer) || right.type.is(values::Category::Pointer) ||
        (left.type.is(values::Category::Logical) && right.type.is(values::Category::Logical))) {
        return std::nullopt; // GDB has rules of its own for two bools
    }
    if (whole && (sign == "<<" || sign == ">>")) {
        return shifted(sign == "<<", promoted(left), right);
    }
    if (whole && (sign == "&" || sign == "|" || sign == "^")) {
        const auto op = sign == "&" ? Op::And : sign == "|" ? Op::Or : Op::Xor;
        return Number{type, Term::of(op, {first.term, second.term})};
    }
    return sign.size() == 1 && sign.find_first_of("+-*/%") == 0
               ? std::optional(calculate(sign[0], first, second))
               : std::nullopt;
}

// With the types that mi/python/operators.py gives.
std::optional<Number> functionOfC(std::string_view written, const std::vector<Number>& arguments,
                                  const values::Element& truth) {
    const auto name = written.substr(written.starts_with("std::") ? 5 : 0);
    if (arguments.size() != 1 || arguments[0].type.is(values::Category::Pointer)) {
        return std::nullopt;
    }
    if (name == "abs" && !arguments[0].isReal()) {
        return absolute(promoted(arguments[0]));
    }
    const auto real = convert(arguments[0], realOfC(8));
    if (name == "isnan" || name == "isfinite" || name == "isinf") {
        return Number{truth, name == "isnan"      ? isNan(real)
                             : name == "isfinite" ? isFinite(real)
                                                  : both(isZero(isFinite(real)), isZero(isNan(real)))};
    }
    if (name != "abs" && name != "fabs" && name != "sqrt") {
        return std::nullopt;
    }
    const bool single =
        (name != written || name == "abs") && arguments[0].isReal() && arguments[0].size() == 4;
    return convert(name == "sqrt" ? squareRoot(real) : absolute(real), realOfC(single ? 4 : 8));
}

} // namespace rankdbg::filters
