// Fortran as text: the designators in a user's expression, such as `a(i,:)%b`, and GDB's names for types.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rankdbg::agent {

struct Part {
    std::string name; // in lower case; the first part's may be `module::name`
    std::optional<std::vector<std::string>> subscripts;
};

struct Designator {
    std::size_t at = 0;
    std::size_t length = 0;
    std::vector<Part> parts;
    bool starred = false; // GDB's own `*p` stands before it, so it means the pointer and not its target
};
std::optional<Designator> findDesignator(std::string_view expression, std::size_t from);

// Whether GDB 13's Fortran parser takes this name for one of its keywords, as it does `rank` and `size`.
bool isKeyword(std::string_view name);

// Pads the literal in a text that starts with `= 'abc'`, as Fortran does and GDB does not.
std::string padLiteral(std::string text, std::size_t length);

struct Bounds {
    std::int64_t lower = 1;
    std::optional<std::int64_t> upper; // absent in the last dimension of an assumed-size array
};

struct FortranType {
    std::string element;
    std::vector<Bounds> bounds;
    bool allocatable = false;
    bool shapeless = false; // an array that is not allocated or not associated
};
FortranType parseFortranType(std::string_view type);
std::optional<std::size_t> stringLength(std::string_view type);

struct Component {
    std::string name;
    bool plain = false;  // neither an array, a pointer nor of a derived type
    bool parent = false; // it holds what the type inherits
};
// From what `ptype` prints.
std::vector<Component> parseComponents(std::string_view definition);

std::optional<std::int64_t> parseIndex(std::string_view text);

} // namespace rankdbg::agent
