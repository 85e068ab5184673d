#include "mi/standard_library.hpp"

#include "base/text.hpp"
#include "mi/gdb.hpp"

#include <algorithm>

namespace rankdbg::mi {

bool inStandardLibrary(std::string_view function) {
    return function.starts_with("std::") || function.starts_with("__gnu_cxx::");
}

Task<bool> Gdb::skipsStandardLibrary() {
    const auto table = (co_await listSkips()).value_or("");
    co_return std::ranges::any_of(split(table, '\n'), [](std::string_view row) {
        const bool enabled = splitWord(splitWord(row).second).first == "y"; // after the entry's number
        return enabled && trim(row).ends_with(standardLibraryPattern);
    });
}

} // namespace rankdbg::mi
