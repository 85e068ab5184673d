#include "filters/term.hpp"

namespace rankdbg::filters {

struct Term::Node {
    Op op;
    int size;
    std::int64_t number;
    std::vector<Term> operands;
};

namespace {

bool givesTruth(const Term& term) {
    using enum Op;
    const auto op = term.op();
    return op == Equal || op == Less || op == Below || op == RealEqual || op == RealLess ||
           op == RealAtMost || term.constant() == 0 || term.constant() == 1 ||
           (op == Choose && givesTruth(term.operands()[1]) && givesTruth(term.operands()[2]));
}

Term wrapped(std::uint64_t bits) {
    return static_cast<std::int64_t>(bits);
}

std::uint64_t bitsOf(const Term& constant) {
    return static_cast<std::uint64_t>(constant.number());
}

} // namespace

Term::Term(std::int64_t number) : node_(std::make_shared<const Node>(Node{Op::Constant, 8, number, {}})) {}

Term Term::of(Op op, std::vector<Term> operands, int size) {
    return Term(std::make_shared<const Node>(Node{op, size, 0, std::move(operands)}));
}

Term Term::ofRegister(unsigned number) {
    return Term(std::make_shared<const Node>(Node{Op::Register, 8, number, {}}));
}

Op Term::op() const {
    return node_->op;
}

int Term::size() const {
    return node_->size;
}

std::int64_t Term::number() const {
    return node_->number;
}

const std::vector<Term>& Term::operands() const {
    return node_->operands;
}

std::optional<std::int64_t> Term::constant() const {
    return op() == Op::Constant ? std::optional(number()) : std::nullopt;
}

// A constant is always the right operand, where a load can take it as a displacement.
Term operator+(const Term& left, const Term& right) {
    if (left.constant()) {
        return right.constant() ? wrapped(bitsOf(left) + bitsOf(right)) : right + left;
    }
    if (right.constant() && left.op() == Op::Add && left.operands()[1].constant()) {
        return left.operands()[0] + (left.operands()[1] + right);
    }
    return right.constant() == 0 ? left : Term::of(Op::Add, {left, right});
}

Term operator-(const Term& left, const Term& right) {
    return right.constant() ? left + wrapped(-bitsOf(right)) : Term::of(Op::Subtract, {left, right});
}

Term operator*(const Term& left, const Term& right) {
    if (left.constant()) {
        return right.constant() ? wrapped(bitsOf(left) * bitsOf(right)) : right * left;
    }
    return right.constant() == 1 ? left : Term::of(Op::Multiply, {left, right});
}

Term load(const Term& address, int size) {
    return Term::of(Op::Load, {address}, size);
}

Term extended(const Term& word, int size, bool hasSign) {
    if (size == 8 || (!hasSign && word.op() == Op::Load && word.size() <= size)) {
        return word;
    }
    if (word.constant()) {
        const auto spare = 64 - 8 * size;
        const auto high = bitsOf(word) << spare;
        return hasSign ? static_cast<std::int64_t>(high) >> spare : wrapped(high >> spare);
    }
    return Term::of(hasSign ? Op::SignExtend : Op::ZeroExtend, {word}, size);
}

Term choose(const Term& test, const Term& ifSo, const Term& otherwise) {
    if (test.constant()) {
        return test.constant() != 0 ? ifSo : otherwise;
    }
    return Term::of(Op::Choose, {test, ifSo, otherwise});
}

Term require(const Term& test, const Term& value) {
    return test.constant().value_or(0) != 0 ? value : Term::of(Op::Require, {test, value});
}

Term equal(const Term& left, const Term& right) {
    return left.constant() && right.constant() ? Term(left.number() == right.number() ? 1 : 0)
                                               : Term::of(Op::Equal, {left, right});
}

Term less(const Term& left, const Term& right, bool hasSign) {
    if (left.constant() && right.constant()) {
        return (hasSign ? left.number() < right.number() : bitsOf(left) < bitsOf(right)) ? 1 : 0;
    }
    return Term::of(hasSign ? Op::Less : Op::Below, {left, right});
}

Term isZero(const Term& word) {
    return equal(word, 0);
}

Term isNonZero(const Term& word) {
    return givesTruth(word) ? word : less(0, word, false);
}

Term both(const Term& first, const Term& second) {
    return second.constant() == 1 ? first : choose(first, second, 0);
}

} // namespace rankdbg::filters
