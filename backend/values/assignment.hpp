// Changes the program's variables as Fortran's assignment does, but never allocates.
#pragma once

#include "values/value.hpp"

namespace rankdbg::values {

// Nothing is written unless the whole right side has a value.
void assign(const Value& target, const Value& source);

} // namespace rankdbg::values
