// The one kind of C and C++ value that is read without GDB, since it is asked for most and has one spelling.
#pragma once

#include "values/objects.hpp"

namespace rankdbg::values {

// A local variable or argument that is an integer or a real. Nothing for any other, or if it cannot be read.
std::optional<Value> localNumber(Objects& objects, std::string_view name);

} // namespace rankdbg::values
