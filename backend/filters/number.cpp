#include "filters/number.hpp"

#include <fmt/core.h>

namespace rankdbg::filters {
namespace {

using values::Category;

std::int64_t magnitudeMask(const Number& real) {
    return real.size() == 4 ? std::numeric_limits<std::int32_t>::max()
                            : std::numeric_limits<std::int64_t>::max();
}

std::int64_t infinityBits(const Number& real) {
    return real.size() == 4 ? 0x7F80'0000 : 0x7FF0'0000'0000'0000;
}

Term fitting(const Term& word, const values::Element& type) {
    return type.size == 8
               ? word
               : require(equal(extended(word, static_cast<int>(type.size), !type.isUnsigned), word), word);
}

} // namespace

void refuse(const std::string& reason) {
    symbols::unavailable(reason);
}

Number Number::of(const values::Value& scalar) {
    const auto bytes = scalar.bytes();
    std::int64_t bits = 0;
    bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits);
    return ofBits(scalar.element, bits);
}

Number Number::ofBits(const values::Element& type, const Term& bits) {
    const bool whole = type.is(Category::Integer) || type.is(Category::Logical) || type.is(Category::Pointer);
    if ((!whole && !type.is(Category::Real)) || type.size > 8 ||
        !std::has_single_bit(static_cast<std::uint64_t>(type.size))) {
        refuse(fmt::format("It uses a value of {}.", type.name()));
    }
    return {type,
            extended(bits, static_cast<int>(type.size), type.is(Category::Integer) && !type.isUnsigned)};
}

Number convert(const Number& number, const values::Element& to) {
    const int size = Number::ofBits(to, 0).size();
    if (to.is(Category::Real) && number.isReal()) {
        return {to, size == number.size() ? number.term : Term::of(Op::RealOfReal, {number.term}, size)};
    }
    if (number.isReal()) {
        return {to, fitting(Term::of(Op::IntegerOfReal, {number.term}, number.size()), to)};
    }
    // The processor converts only words with a sign.
    const bool mayBeHuge = !number.hasSign() && number.size() == 8 && !to.isUnsigned;
    const auto word = mayBeHuge ? require(less(-1, number.term), number.term) : number.term;
    if (to.is(Category::Real)) {
        return {to, Term::of(Op::RealOfInteger, {word}, size)};
    }
    const bool holdsAll = number.hasSign() == !to.isUnsigned ? size >= number.size()
                                                             : !number.hasSign() && size > number.size();
    return {to, holdsAll ? word : fitting(word, to)};
}

Number calculate(char sign, const Number& left, const Number& right) {
    using enum Op;
    const auto which = std::string_view("+-*/%").find(sign);
    const auto apply = [&](std::initializer_list<Op> ops, int size = 8) {
        if (which >= ops.size()) {
            refuse("It takes the remainder of real numbers.");
        }
        return Term::of(std::data(ops)[which], {left.term, right.term}, size);
    };
    if (left.isReal()) {
        return {left.type, apply({RealAdd, RealSubtract, RealMultiply, RealDivide}, left.size())};
    }
    if (!left.hasSign()) {
        return Number::ofBits(left.type, apply({Add, Subtract, Multiply, UnsignedDivide, UnsignedRemainder}));
    }
    return {left.type,
            fitting(apply({CheckedAdd, CheckedSubtract, CheckedMultiply, Divide, Remainder}), left.type)};
}

Term compare(std::string_view sign, const Number& left, const Number& right) {
    if (sign.starts_with('>')) {
        return compare(sign.size() == 1 ? "<" : "<=", right, left);
    }
    if (sign == "/=" || sign == "!=") {
        return isZero(compare("==", left, right));
    }
    if (left.isReal()) {
        const auto op = sign == "==" ? Op::RealEqual : sign == "<" ? Op::RealLess : Op::RealAtMost;
        return Term::of(op, {left.term, right.term}, left.size());
    }
    return sign == "=="  ? equal(left.term, right.term)
           : sign == "<" ? less(left.term, right.term, left.hasSign())
                         : isZero(less(right.term, left.term, left.hasSign()));
}

Term truthOf(const Number& number) {
    return isNonZero(number.isReal() ? absolute(number).term : number.term);
}

Number negated(const Number& number) {
    if (number.isReal()) {
        const auto sign = static_cast<std::int64_t>(static_cast<std::uint64_t>(magnitudeMask(number)) + 1);
        return {number.type, Term::of(Op::Xor, {number.term, sign})};
    }
    return calculate('-', {number.type, 0}, number);
}

Number absolute(const Number& number) {
    if (number.isReal()) {
        return {number.type, Term::of(Op::And, {number.term, magnitudeMask(number)})};
    }
    return {number.type, choose(less(number.term, 0, number.hasSign()), negated(number).term, number.term)};
}

Term signBit(const Number& real) {
    return Term::of(Op::ShiftRight, {real.term, 8 * real.size() - 1});
}

Term isNan(const Number& real) {
    return less(infinityBits(real), absolute(real).term);
}

Term isFinite(const Number& real) {
    return less(absolute(real).term, infinityBits(real));
}

// The C library and the processor give a negative number's root different signs.
Number squareRoot(const Number& real) {
    return {real.type, require(isZero(signBit(real)), Term::of(Op::SquareRoot, {real.term}, real.size()))};
}

} // namespace rankdbg::filters
