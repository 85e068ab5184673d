// What ranks say about arrays. Numbers of the program are strings, as JSON has no NaN and no 64-bit integer.
#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg {

// The minimum, maximum and mean are those of the finite elements, and absent if there is none.
struct Statistics {
    std::int64_t count = 0;
    std::optional<std::string> min;
    std::optional<std::string> max;
    std::optional<std::string> mean;
    std::int64_t nan = 0;
    std::int64_t inf = 0;
    std::optional<std::string> firstNan; // subscripts as the language writes them: "(2,0)" or "[0][2]"
    std::optional<std::string> firstInf;
    auto operator<=>(const Statistics&) const = default;
};
BOOST_DESCRIBE_STRUCT(Statistics, (), (count, min, max, mean, nan, inf, firstNan, firstInf))

// Position k along dimension d is the program's index first[d] + k * step[d].
struct ArrayData {
    std::string dtype; // NumPy's name, such as "f8"
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> first;
    std::vector<std::int64_t> step;
    bool fortranOrder = false; // the first index runs fastest
    std::vector<std::string> values;
    auto operator<=>(const ArrayData&) const = default;
};
BOOST_DESCRIBE_STRUCT(ArrayData, (), (dtype, shape, first, step, fortranOrder, values))

// How one rank's array differs from the reference rank's. Indices are written as Statistics writes them.
struct Difference {
    int reference = 0;
    std::int64_t count = 0; // of the elements that differ
    std::int64_t nan = 0;   // of those, how many are NaN on just one of the two ranks
    std::optional<std::string> first;
    std::optional<std::string> largest; // absent if every difference is a NaN
    std::optional<std::string> largestAt;
    auto operator<=>(const Difference&) const = default;
};
BOOST_DESCRIBE_STRUCT(Difference, (), (reference, count, nan, first, largest, largestAt))

} // namespace rankdbg
