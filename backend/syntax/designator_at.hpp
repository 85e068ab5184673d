// The designator that a place in source text is part of, such as `mesh%blocks(b)%rho(j,k)`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rankdbg::syntax {

struct Designator {
    std::string name;    // at the place
    std::string whole;   // up to that name: `mesh%blocks(b)%rho`
    std::string element; // with the subscripts that follow it, if there are any
    bool member = false; // the name follows a %, a dot or an arrow
    bool rooted = true;  // false if it is part of what no name starts, as in `(a + b).x`
};

// Nothing unless the place is in a name. The text may have several lines.
std::optional<Designator> designatorAt(std::string_view text, std::size_t place, bool fortran);

} // namespace rankdbg::syntax
