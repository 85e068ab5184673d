// The predefined datatypes, by the names that they have in every MPI.
#pragma once

#include "rank_abi/check_records.hpp"

#include <string_view>

namespace rankdbg::check {

// The classes by which MPI says which operations a predefined datatype has.
enum class Family : std::uint8_t {
    CInteger,
    FortranInteger,
    AnyInteger,
    Real,
    Complex,
    Logical,
    Text,
    Byte,
    Pair,
    Packed
};

struct NamedType {
    const char* name;
    Family family;
    Scalar scalar;
    const char* madeOf = nullptr; // for a pair, its first half
};

// A row's number, from 1. It is 0 if the name is that of no predefined datatype that we know.
using TypeName = std::uint8_t;
TypeName typeNamed(std::string_view name);
const NamedType& namedType(TypeName name);

} // namespace rankdbg::check
