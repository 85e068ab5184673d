// Parts of arrays and strings. Each is a view of the same memory.
#pragma once

#include "values/value.hpp"

namespace rankdbg::values {

// What stands between two commas of a subscript list.
struct Selector {
    std::optional<Value> index; // one integer, or a vector of them; without it, a range
    std::optional<std::int64_t> first;
    std::optional<std::int64_t> last;
    std::optional<std::int64_t> step;
};

Value section(const Value& array, const std::vector<Selector>& selectors);
// Of a string, or of each in an array.
Value substring(const Value& text, const Selector& range);
// `part` of every element, as in cells%pos(2).
Value partOfEach(const Value& array, const std::function<Value(const Value&)>& part);
// The array's elements in another shape. `source` gives the number that each has in the array.
Value rearranged(const Value& array, const std::vector<std::int64_t>& shape,
                 std::function<std::int64_t(std::int64_t)> source);
// The same memory with the dimensions in the opposite order.
Value transposed(const Value& array);

} // namespace rankdbg::values
