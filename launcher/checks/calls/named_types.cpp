#include "checks/calls/named_types.hpp"

#include <algorithm>

namespace rankdbg::check {
namespace {

using F = Family;
using S = Scalar;

// A complex number counts as two reals, and an integer of one byte as a character.
// clang-format off
constexpr std::array namedTypes = std::to_array<NamedType>({
    {"MPI_BYTE", F::Byte, S::Any}, {"MPI_PACKED", F::Packed, S::Any},
    {"MPI_CHAR", F::Text, S::Character}, {"MPI_CHARACTER", F::Text, S::Character}, {"MPI_WCHAR", F::Text, S::Signed},
    {"MPI_SIGNED_CHAR", F::CInteger, S::Character}, {"MPI_UNSIGNED_CHAR", F::CInteger, S::Character},
    {"MPI_INT8_T", F::CInteger, S::Character}, {"MPI_UINT8_T", F::CInteger, S::Character},
    {"MPI_SHORT", F::CInteger, S::Signed}, {"MPI_INT", F::CInteger, S::Signed}, {"MPI_LONG", F::CInteger, S::Signed},
    {"MPI_LONG_LONG_INT", F::CInteger, S::Signed}, {"MPI_LONG_LONG", F::CInteger, S::Signed},
    {"MPI_INT16_T", F::CInteger, S::Signed}, {"MPI_INT32_T", F::CInteger, S::Signed},
    {"MPI_INT64_T", F::CInteger, S::Signed}, {"MPI_UNSIGNED_SHORT", F::CInteger, S::Unsigned},
    {"MPI_UNSIGNED", F::CInteger, S::Unsigned}, {"MPI_UNSIGNED_LONG", F::CInteger, S::Unsigned},
    {"MPI_UNSIGNED_LONG_LONG", F::CInteger, S::Unsigned}, {"MPI_UINT16_T", F::CInteger, S::Unsigned},
    {"MPI_UINT32_T", F::CInteger, S::Unsigned}, {"MPI_UINT64_T", F::CInteger, S::Unsigned},
    {"MPI_AINT", F::AnyInteger, S::Signed}, {"MPI_OFFSET", F::AnyInteger, S::Signed},
    {"MPI_COUNT", F::AnyInteger, S::Signed}, {"MPI_INTEGER", F::FortranInteger, S::Signed},
    {"MPI_INTEGER1", F::FortranInteger, S::Character}, {"MPI_INTEGER2", F::FortranInteger, S::Signed},
    {"MPI_INTEGER4", F::FortranInteger, S::Signed}, {"MPI_INTEGER8", F::FortranInteger, S::Signed},
    {"MPI_FLOAT", F::Real, S::Real}, {"MPI_DOUBLE", F::Real, S::Real}, {"MPI_LONG_DOUBLE", F::Real, S::Real},
    {"MPI_REAL", F::Real, S::Real}, {"MPI_DOUBLE_PRECISION", F::Real, S::Real}, {"MPI_REAL4", F::Real, S::Real},
    {"MPI_REAL8", F::Real, S::Real}, {"MPI_REAL16", F::Real, S::Real},
    {"MPI_COMPLEX", F::Complex, S::Real}, {"MPI_DOUBLE_COMPLEX", F::Complex, S::Real},
    {"MPI_COMPLEX8", F::Complex, S::Real}, {"MPI_COMPLEX16", F::Complex, S::Real},
    {"MPI_COMPLEX32", F::Complex, S::Real}, {"MPI_C_COMPLEX", F::Complex, S::Real},
    {"MPI_C_FLOAT_COMPLEX", F::Complex, S::Real}, {"MPI_C_DOUBLE_COMPLEX", F::Complex, S::Real},
    {"MPI_C_LONG_DOUBLE_COMPLEX", F::Complex, S::Real}, {"MPI_CXX_FLOAT_COMPLEX", F::Complex, S::Real},
    {"MPI_CXX_DOUBLE_COMPLEX", F::Complex, S::Real}, {"MPI_CXX_LONG_DOUBLE_COMPLEX", F::Complex, S::Real},
    {"MPI_LOGICAL", F::Logical, S::Logical}, {"MPI_C_BOOL", F::Logical, S::Logical},
    {"MPI_CXX_BOOL", F::Logical, S::Logical},
    {"MPI_2INT", F::Pair, S::Signed, "MPI_INT"}, {"MPI_2INTEGER", F::Pair, S::Signed, "MPI_INTEGER"},
    {"MPI_2REAL", F::Pair, S::Real, "MPI_REAL"}, {"MPI_2DOUBLE_PRECISION", F::Pair, S::Real, "MPI_DOUBLE_PRECISION"},
    {"MPI_FLOAT_INT", F::Pair, S::Any, "MPI_FLOAT"}, {"MPI_DOUBLE_INT", F::Pair, S::Any, "MPI_DOUBLE"},
    {"MPI_LONG_INT", F::Pair, S::Any, "MPI_LONG"}, {"MPI_SHORT_INT", F::Pair, S::Any, "MPI_SHORT"},
    {"MPI_LONG_DOUBLE_INT", F::Pair, S::Any, "MPI_LONG_DOUBLE"}});
// clang-format on

} // namespace

TypeName typeNamed(std::string_view name) {
    const auto* found = std::ranges::find(namedTypes, name, &NamedType::name);
    return found == namedTypes.end() ? 0 : static_cast<TypeName>(found - namedTypes.begin() + 1);
}

const NamedType& namedType(TypeName name) {
    return namedTypes[name - 1U];
}

} // namespace rankdbg::check
