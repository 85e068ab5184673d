// An array of numbers in either language, as `stats`, `slice` and `dump` read it. It must be used on a fiber.
#pragma once

#include "agent/evaluation/c_array.hpp"
#include "agent/evaluation/evaluator.hpp"

namespace rankdbg::agent {

struct NumberArray {
    values::Value array; // its fastest dimension comes first, in C too
    bool fortran = true;

    // With a shape, its first elements get those extents. In C the expression may then be a pointer.
    static NumberArray of(Frames& frames, const std::string& expression,
                          const std::vector<std::string>& shape = {});

    [[nodiscard]] std::string subscriptsOf(std::int64_t number) const;
    // The dimensions are in the order of the subscripts.
    [[nodiscard]] ArrayData header() const;
};

} // namespace rankdbg::agent
