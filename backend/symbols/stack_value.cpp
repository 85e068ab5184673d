#include "symbols/stack_value.hpp"

#include "symbols/problem.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace rankdbg::symbols {
namespace {

constexpr std::uint64_t wordBits = 64;

bool isReal(const StackValue& value) {
    return value.encoding == DW_ATE_float;
}

bool isUnsigned(const StackValue& value) {
    return value.encoding != 0 && value.encoding != DW_ATE_signed && value.encoding != DW_ATE_signed_char;
}

std::int64_t asSigned(const StackValue& value) {
    const auto spare = wordBits - 8 * value.size;
    return static_cast<std::int64_t>(isUnsigned(value) ? value.bits : value.bits << spare) >>
           (isUnsigned(value) ? 0 : spare);
}

double asReal(const StackValue& value) {
    if (!isReal(value)) {
        return isUnsigned(value) ? static_cast<double>(value.bits) : static_cast<double>(asSigned(value));
    }
    return value.size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(value.bits))
                                       : std::bit_cast<double>(value.bits);
}

StackValue withBits(StackValue like, std::uint64_t bits) {
    like.bits = bits & (~std::uint64_t{0} >> (wordBits - 8 * like.size));
    return like;
}

StackValue withReal(const StackValue& like, double number) {
    return withBits(like, like.size == sizeof(float)
                              ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                              : std::bit_cast<std::uint64_t>(number));
}

template <class Number>
std::optional<StackValue> compare(unsigned step, Number left, Number right) {
    const auto truth = [](bool holds) { return StackValue{holds ? 1U : 0U}; };
    switch (step) {
    case DW_OP_eq:
        return truth(left == right);
    case DW_OP_ne:
        return truth(left != right);
    case DW_OP_lt:
        return truth(left < right);
    case DW_OP_le:
        return truth(left <= right);
    case DW_OP_gt:
        return truth(left > right);
    case DW_OP_ge:
        return truth(left >= right);
    default:
        return std::nullopt;
    }
}

std::optional<StackValue> applyToReals(unsigned step, const StackValue& like, double left, double right) {
    switch (step) {
    case DW_OP_plus:
        return withReal(like, left + right);
    case DW_OP_minus:
        return withReal(like, left - right);
    case DW_OP_mul:
        return withReal(like, left * right);
    case DW_OP_div:
        return withReal(like, left / right);
    default:
        return compare(step, left, right);
    }
}

std::uint64_t divide(unsigned step, const StackValue& left, const StackValue& right) {
    if (right.bits == 0) {
        optimisedOut();
    }
    if (isUnsigned(left) || (step == DW_OP_mod && left.encoding == 0)) {
        return step == DW_OP_mod ? left.bits % right.bits : left.bits / right.bits;
    }
    if (asSigned(right) == -1) { // the processor traps on the lowest number
        return step == DW_OP_mod ? 0 : -left.bits;
    }
    return static_cast<std::uint64_t>(step == DW_OP_mod ? asSigned(left) % asSigned(right)
                                                        : asSigned(left) / asSigned(right));
}

} // namespace

StackValue StackValue::typed(const Die& type, std::string_view bytes) {
    StackValue value{.encoding = type.number(DW_AT_encoding).value_or(0)};
    value.size = static_cast<std::size_t>(type.number(DW_AT_byte_size).value_or(sizeof value.bits));
    if (value.size == 0 || value.size > sizeof value.bits || value.encoding == DW_ATE_complex_float) {
        optimisedOut(); // no wider arithmetic is done here
    }
    bytes.copy(reinterpret_cast<char*>(&value.bits), value.size);
    return value;
}

std::string StackValue::bytes() const {
    return {reinterpret_cast<const char*>(&bits), size};
}

StackValue StackValue::convertedTo(const Die& type) const {
    constexpr double limit = 9e18;
    const auto like = typed(type, "");
    if (isReal(like)) {
        return withReal(like, asReal(*this));
    }
    if (isReal(*this) && !(std::abs(asReal(*this)) < limit)) {
        optimisedOut();
    }
    return withBits(like, static_cast<std::uint64_t>(isReal(*this) ? static_cast<std::int64_t>(asReal(*this))
                                                                   : asSigned(*this)));
}

std::optional<StackValue> applyUnary(unsigned step, const StackValue& operand) {
    const auto negated =
        isReal(operand) ? withReal(operand, -asReal(operand)) : withBits(operand, -operand.bits);
    switch (step) {
    case DW_OP_neg:
        return negated;
    case DW_OP_abs:
        return std::signbit(asReal(operand)) ? negated : operand;
    case DW_OP_not:
        return withBits(operand, ~operand.bits);
    default:
        return std::nullopt;
    }
}

std::optional<StackValue> applyBinary(unsigned step, const StackValue& left, const StackValue& right) {
    if (isReal(left)) {
        return applyToReals(step, left, asReal(left), asReal(right));
    }
    switch (step) {
    case DW_OP_plus:
        return withBits(left, left.bits + right.bits);
    case DW_OP_minus:
        return withBits(left, left.bits - right.bits);
    case DW_OP_mul:
        return withBits(left, left.bits * right.bits);
    case DW_OP_div:
    case DW_OP_mod:
        return withBits(left, divide(step, left, right));
    case DW_OP_and:
        return withBits(left, left.bits & right.bits);
    case DW_OP_or:
        return withBits(left, left.bits | right.bits);
    case DW_OP_xor:
        return withBits(left, left.bits ^ right.bits);
    case DW_OP_shl:
        return withBits(left, right.bits < wordBits ? left.bits << right.bits : 0);
    case DW_OP_shr:
        return withBits(left, right.bits < wordBits ? left.bits >> right.bits : 0);
    case DW_OP_shra:
        return withBits(left,
                        static_cast<std::uint64_t>(asSigned(left) >> std::min(right.bits, wordBits - 1)));
    default:
        return isUnsigned(left) ? compare(step, left.bits, right.bits)
                                : compare(step, asSigned(left), asSigned(right));
    }
}

} // namespace rankdbg::symbols
