#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rankdbg::session {

// What a condition in C or Fortran compares: "a(i) > 0 .and. n == m" gives a(i), n and m. It leaves out
// literals, and whatever would change the program if it were evaluated again.
std::vector<std::string> operandsOf(std::string_view condition);

} // namespace rankdbg::session
