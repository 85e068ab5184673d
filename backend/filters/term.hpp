// A computation on 64-bit words that can run inside a rank. A real number is its bits. Besides a word, a term
// can give *doubt*, which leaves the decision to the ordinary evaluator.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace rankdbg::filters {

enum class Op {
    Constant,
    Register, // by DWARF's number; of a vector register, the low word
    ThreadPointer,
    Load, // `size` bytes, without a sign. A fault is doubt.
    SignExtend,
    ZeroExtend,
    Add,
    Subtract,
    Multiply,
    CheckedAdd, // these three doubt where a signed word overflows
    CheckedSubtract,
    CheckedMultiply,
    Divide, // these four doubt a divisor of 0 or -1
    Remainder,
    UnsignedDivide,
    UnsignedRemainder,
    And,
    Or,
    Xor,
    ShiftLeft, // by the count modulo 64
    ShiftRight,
    ShiftRightSigned,
    Equal,
    Less,
    Below,   // without a sign
    RealAdd, // from here to SquareRoot, `size` is that of the operands: 4 or 8
    RealSubtract,
    RealMultiply,
    RealDivide,
    RealEqual,
    RealLess,
    RealAtMost,
    SquareRoot,
    IntegerOfReal, // cut towards zero. `size` is the operand's; what does not fit is doubt.
    RealOfInteger, // `size` is the result's
    RealOfReal,    // the same
    Choose,        // (test, if not zero, if zero): only the chosen one is computed
    Require,       // (test, value): doubt if the test gives zero
};

// Immutable, and cheap to copy. What is known beforehand is folded as it is built.
class Term {
public:
    Term(std::int64_t number = 0); // NOLINT(google-explicit-constructor): so that `term + 8` reads well
    static Term of(Op op, std::vector<Term> operands, int size = 8);
    static Term ofRegister(unsigned number);
    static Term doubt() { return of(Op::Require, {0, 0}); }

    [[nodiscard]] Op op() const;
    [[nodiscard]] int size() const;
    // Of a constant or a register.
    [[nodiscard]] std::int64_t number() const;
    [[nodiscard]] const std::vector<Term>& operands() const;
    [[nodiscard]] std::optional<std::int64_t> constant() const;
    // The same for copies of one term.
    [[nodiscard]] const void* identity() const { return node_.get(); }

private:
    struct Node;
    explicit Term(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

    std::shared_ptr<const Node> node_;
};

Term operator+(const Term& left, const Term& right);
Term operator-(const Term& left, const Term& right);
Term operator*(const Term& left, const Term& right);

Term load(const Term& address, int size);
// The low `size` bytes, made a whole word.
Term extended(const Term& word, int size, bool hasSign);
Term choose(const Term& test, const Term& ifSo, const Term& otherwise);
Term require(const Term& test, const Term& value);
// These give 0 or 1.
Term equal(const Term& left, const Term& right);
Term less(const Term& left, const Term& right, bool hasSign = true);
Term isZero(const Term& word);
Term isNonZero(const Term& word);
// Of two that give 0 or 1. The second is computed only if it matters.
Term both(const Term& first, const Term& second);

} // namespace rankdbg::filters
