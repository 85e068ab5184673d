// A type of the program, known by its encoding and size. Typedefs and qualifiers are looked through.
// What depends on an object, such as an array's bounds, is an attribute for an Activation to evaluate.
#pragma once

#include "symbols/program.hpp"

namespace rankdbg::symbols {

struct Member;

class Type {
public:
    enum class Kind {
        Void,
        Integer,
        Unsigned,
        Real,
        Complex,
        Logical,
        String,
        Record,
        Array,
        Pointer,
        Reference,
        Procedure,
        Undescribed, // a name at most: the compiler has not written the rest
    };

    Type() = default;
    Type(Die die, Image image);
    // The type of a variable, of a member or of a procedure's result.
    static Type of(const Die& entity, const Image& image) { return {entity.reference(DW_AT_type), image}; }

    bool operator==(const Type& other) const { return die_ == other.die_; }
    [[nodiscard]] const Die& die() const { return die_; }
    [[nodiscard]] const Image& image() const { return image_; }
    [[nodiscard]] Kind kind() const;
    [[nodiscard]] std::string_view name() const { return die_.name(); }
    // In bytes, or 0 if it is not a constant.
    [[nodiscard]] std::int64_t size() const;
    // Fortran's kind of a number. It is the size, but for complex numbers and x87's real(10).
    [[nodiscard]] int numberKind() const;
    // What a pointer points to, or an array holds.
    [[nodiscard]] Type target() const { return of(die_, image_); }
    [[nodiscard]] std::vector<Member> members() const;
    // Of an array, the fastest first.
    [[nodiscard]] std::vector<Die> subranges() const;

private:
    Die die_;
    Image image_;
};

struct Member {
    std::string name; // in lower case
    Type type;
    std::optional<std::int64_t> offset; // none for a bit field
    bool first = false;
    Die die;
};

// Whether the compiler made up this name of a Fortran variable or component.
bool isArtificial(std::string_view name);

} // namespace rankdbg::symbols
