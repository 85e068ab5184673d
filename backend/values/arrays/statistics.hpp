// The statistics of an array of numbers. A complex number counts by its magnitude.
#pragma once

#include "api/data.hpp"
#include "values/value.hpp"

namespace rankdbg::values {

// `subscripts` names an element by its number.
Statistics statisticsOf(const Value& array, const std::function<std::string(std::int64_t)>& subscripts,
                        Landmarks* landmarks = nullptr);

} // namespace rankdbg::values
