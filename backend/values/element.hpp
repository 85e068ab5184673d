// The type of a scalar, or of an array's elements.
#pragma once

#include "symbols/type.hpp"
#include "values/numbers.hpp"

namespace rankdbg::values {

using symbols::Address;
using symbols::invalid;
using symbols::unavailable;

// Pointer is an address that stands for itself: a c_ptr, a procedure pointer, or the result of `&x`.
enum class Category { Integer, Real, Complex, Logical, Character, Record, Pointer, Procedure };

struct Element {
    Category category = Category::Integer;
    int kind = 4;
    std::int64_t size = 4; // in bytes
    symbols::Type type;    // of a record, a procedure or a pointer
    bool isUnsigned = false;

    // Fails unless the category has such a kind.
    static Element of(Category category, Int kind);
    static Element text(std::int64_t length, int kind = 1) {
        return {Category::Character, kind, length * kind};
    }
    static Element pointer() { return {Category::Pointer, sizeof(Address), sizeof(Address)}; }

    [[nodiscard]] bool is(Category other) const { return category == other; }
    [[nodiscard]] bool isNumber() const {
        return is(Category::Integer) || is(Category::Real) || is(Category::Complex);
    }
    [[nodiscard]] bool sameAs(const Element& other) const;
    // As a declaration writes it: "real(kind=8)", "character(len=3)", "type(cell)".
    [[nodiscard]] std::string name() const;
    // NumPy's name, such as "f8". Empty if NumPy has none.
    [[nodiscard]] std::string dtype() const;
    static std::optional<Element> ofDtype(std::string_view dtype);

    // For integers, logicals and pointers.
    [[nodiscard]] Int load(const char* bytes) const;
    // Fails if the number does not fit.
    void store(char* bytes, Int number) const;
    // Keeps the low bits.
    void storeBits(char* bytes, Bits bits) const {
        std::memcpy(bytes, &bits, static_cast<std::size_t>(size));
    }
};

// The kinds of literals and of intrinsics' results, which a compiler's options can change.
struct DefaultKinds {
    int integer = 4;
    int real = 4;
    int doublePrecision = 8;

    static DefaultKinds ofProducer(std::string_view producer);
};

} // namespace rankdbg::values
