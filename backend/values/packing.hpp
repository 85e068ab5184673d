// A value as bytes that another rank's agent can read, for @RANK(EXPR).
#pragma once

#include "values/value.hpp"

namespace rankdbg::values {

// For numbers, logicals and strings, and arrays of them up to this size.
constexpr std::int64_t mostBytesPacked = std::int64_t{8} << 20;
std::string packed(const Value& value);
Value unpacked(std::string_view bytes);

} // namespace rankdbg::values
