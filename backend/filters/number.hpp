// A typed scalar, and the arithmetic that both languages share.
#pragma once

#include "filters/term.hpp"
#include "values/value.hpp"

namespace rankdbg::filters {

// Why something cannot run inside a rank, as a sentence for the user.
[[noreturn]] void refuse(const std::string& reason);

// An integer fills its word, with its sign if it has one. A real of 4 bytes has zeros above it.
struct Number {
    values::Element type;
    Term term;

    // These two refuse a type that does not fit into a word.
    static Number of(const values::Value& scalar);
    static Number ofBits(const values::Element& type, const Term& bits);

    [[nodiscard]] bool isReal() const { return type.is(values::Category::Real); }
    [[nodiscard]] int size() const { return static_cast<int>(type.size); }
    [[nodiscard]] bool hasSign() const { return !type.isUnsigned; }
};

// A real is cut towards zero. An integer that does not fit is doubt.
Number convert(const Number& number, const values::Element& to);
// Of two numbers of one type. `sign` is + - * / or %. An overflow is doubt, unless the type has no sign.
Number calculate(char sign, const Number& left, const Number& right);
// The same for < <= > >= == and /= or !=. It gives 0 or 1.
Term compare(std::string_view sign, const Number& left, const Number& right);
Term truthOf(const Number& number);

Number negated(const Number& number);
Number absolute(const Number& number);
Term signBit(const Number& real);
Term isNan(const Number& real);
Term isFinite(const Number& real);
Number squareRoot(const Number& real);

} // namespace rankdbg::filters
