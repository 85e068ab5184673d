// Types as Fortran declares them, for `whatis`, `ptype` and the list of a module's variables.
#pragma once

#include "values/objects.hpp"

namespace rankdbg::values {

// With the bounds, length and dynamic type that it has now, such as "real(kind=8) (0:3,5)".
std::string typeOf(const Value& value);
// As far as it is known without an object.
std::string declaredType(const symbols::Type& type);
// A derived type with its components, one on each line.
std::string definitionOf(const symbols::Type& record);
// Such as "integer(kind=4) (real(kind=8))": the result, then the arguments.
std::string signatureOf(const symbols::Type& procedure);

} // namespace rankdbg::values
