// What flang's debug information gets wrong without a sign of it.
#pragma once

#include "symbols/type.hpp"

namespace rankdbg::values::flang {

// Each fails, with the cure, if flang compiled it and has not described it truly.
void requireDescribed(const symbols::Type& type);
void requireDescribed(const symbols::Die& variable, const symbols::Type& type);

} // namespace rankdbg::values::flang
