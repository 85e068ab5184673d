// An array as the bytes of a .npy or a CSV file.
#pragma once

#include "api/data.hpp"

#include <string_view>

namespace rankdbg::session {

// The raw elements follow it.
std::string npyHeader(const ArrayData& array);
// `bytes` holds elements row by row, from the one numbered `first`. One dimension makes one column.
std::string csvText(const ArrayData& array, std::int64_t first, std::string_view bytes);

} // namespace rankdbg::session
