#pragma once

#include <boost/describe/class.hpp>
#include <optional>
#include <string>

namespace rankdbg {

// How a process ended: one of the two is set.
struct Exit {
    static constexpr bool flatJson = true;
    std::optional<int> code;
    std::optional<std::string> signal;
    [[nodiscard]] bool clean() const { return code == 0; }
    auto operator<=>(const Exit&) const = default;
};
BOOST_DESCRIBE_STRUCT(Exit, (), (code, signal))

} // namespace rankdbg
