// An array of C or C++, as GDB finds it: a built-in one, a contiguous container, p[0]@n, or one member of
// each structure in such an array, as in particles.x. It must be used on a fiber.
#pragma once

#include "agent/evaluation/c_frame.hpp"

namespace rankdbg::agent {

class CArray {
public:
    // Nothing if the expression has a value that is no array.
    static std::optional<CArray> find(CFrame& frame, const std::string& text);

    [[nodiscard]] std::int64_t count() const;
    // For the element of that number in memory: "[0][2]", and an expression that reads it.
    [[nodiscard]] std::string subscriptsOf(std::int64_t number) const;
    [[nodiscard]] std::string elementText(std::int64_t number) const;
    // The same, as CFrame::located gives it.
    [[nodiscard]] std::string locatedElement(std::int64_t number) const;
    // Its dimensions are in the order of memory, so the last subscript's comes first. Fails unless it holds
    // numbers.
    values::Value numbers(CFrame& frame, std::shared_ptr<symbols::Memory> memory) const;

private:
    struct Axis {
        std::int64_t extent = 0;
        std::string member; // what comes before the subscript, such as `._M_elems`
    };

    static std::optional<CArray> whole(CFrame& frame, const std::string& text);
    [[nodiscard]] std::string written(std::int64_t number, bool withMembers) const;

    std::string base_;
    std::string locatedBase_; // the same, as CFrame::located gives it
    std::vector<Axis> axes_;
    std::string part_; // the `.x` of each element
};

} // namespace rankdbg::agent
