// One or two dimensions of an array of any rank, thinned to a number of elements, and the seams of its halo.
#pragma once

#include "api/answers.hpp"
#include "values/value.hpp"

namespace rankdbg::values {

// `whole` describes the array, with its dimensions in the order of the subscripts. Those of the Value are in
// the order of memory.
ArraySection planeOf(const Value& array, const ArrayData& whole, const ArrayView& view, std::int64_t most);

} // namespace rankdbg::values
