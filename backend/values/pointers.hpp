// Addresses as C has them, which GDB's users write in Fortran too: `&x`, `*p`, `p + 1` and `x@n`.
#pragma once

#include "values/objects.hpp"

namespace rankdbg::values {

// A pointer whose target is like that value, but at this address.
Value pointerLike(const Value& target, Address address);
Value pointerTo(const Value& object);
// Whether it is one pointer that tells the type of its target.
bool hasTarget(const Value& value);
// Also of an integer that is an address, and of Fortran's own pointer, which already stands for its target.
Value targetOf(Objects& objects, const Value& pointer);
// `p + n`, `p - n` and `p - q`, counted in targets. Nothing for any other operation.
std::optional<Value> pointerArithmetic(const std::string& sign, const Value& left, const Value& right);
// The objects that lie in a row from the first.
Value inRow(Value first, const Value& count);

} // namespace rankdbg::values
