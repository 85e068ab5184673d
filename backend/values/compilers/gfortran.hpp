// What gfortran's debug information leaves to its ABI: polymorphic objects, and arrays that it cannot
// describe.
#pragma once

#include "values/objects.hpp"

namespace rankdbg::values::gfortran {

// A class(t) or class(*) is a pair of its data and the table of its dynamic type.
bool isClass(const symbols::Type& type);
Value polymorphic(Objects& objects, const Object& object, int depth);

// An array of character(*) or character(:), or a dummy such as u(lo:), has no type but the name of a
// structure.
bool isUndescribedArray(const symbols::Type& type);
Value undescribedArray(Objects& objects, const Object& object, int depth);
// gfortran drops some bounds of explicit-shape dummies, and describes one that is never used as a(0:*). Gives
// the true ones then, or fails. `array` has its element and address.
std::optional<std::vector<Dimension>> lostBounds(Objects& objects, const Object& object, const Value& array,
                                                 int depth);

// The two signs of that: whether an unnamed variable may have the bounds, and the source's declaration if its
// bounds are not those of the type.
bool mayHaveTwin(const symbols::Die& dummy, const symbols::Type& array);
const syntax::Declaration* undescribedBounds(const symbols::Die& dummy, const symbols::Type& array);

// The length that goes with a deferred-length variable.
std::optional<std::int64_t> hiddenLength(const symbols::Activation& activation, const symbols::Die& variable);
// The hidden argument that says whether an optional dummy with VALUE is present, or none.
symbols::Die presenceFlag(const symbols::Activation& activation, const symbols::Die& variable);

} // namespace rankdbg::values::gfortran
