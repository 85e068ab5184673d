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

// Each is an element's number in the order of memory, from 0: the first that is such.
struct Landmarks {
    std::optional<std::int64_t> min;
    std::optional<std::int64_t> max;
    std::optional<std::int64_t> nan;
    std::optional<std::int64_t> inf;
    auto operator<=>(const Landmarks&) const = default;
};
BOOST_DESCRIBE_STRUCT(Landmarks, (), (min, max, nan, inf))

// Which part of an array to read. Lists go by dimension, in the order of the subscripts, and may be short.
struct ArrayView {
    std::vector<std::string> shape;  // expressions for the extents that a flat array is to have
    std::vector<int> axes;           // the dimensions to show, from 0; the default is the two fastest
    std::vector<std::int64_t> from;  // positions, from 0. Those of the other dimensions choose the plane
    std::vector<std::int64_t> count; // along the axes; the default is the rest
    std::vector<std::int64_t> halo; // two for each dimension: what to trim at its low end and at its high end
    bool boundsOnly = false;
    bool operator==(const ArrayView&) const = default;
};
BOOST_DESCRIBE_STRUCT(ArrayView, (), (shape, axes, from, count, halo, boundsOnly))

// One side of a trimmed plane. Each list holds, for each layer from the border on, the hashes of equal
// stretches along the side. A halo that is up to date has the hashes of its neighbour's edge.
struct Seam {
    std::vector<std::vector<std::uint32_t>> halo;
    std::vector<std::vector<std::uint32_t>> edge;
    auto operator<=>(const Seam&) const = default;
};
BOOST_DESCRIBE_STRUCT(Seam, (), (halo, edge))

// Where the numbers of a view lie.
struct ViewPlace {
    ArrayData whole; // without values
    std::vector<int> axes;
    std::vector<std::int64_t> from; // of the first number, in every dimension
    std::vector<Seam> seams;        // with a halo: the low and the high side of each axis
    auto operator<=>(const ViewPlace&) const = default;
};
BOOST_DESCRIBE_STRUCT(ViewPlace, (), (whole, axes, from, seams))

// A rank's place in a Cartesian communicator.
struct GridPlace {
    std::vector<int> dimensions;
    std::vector<int> coordinates;
    auto operator<=>(const GridPlace&) const = default;
};
BOOST_DESCRIBE_STRUCT(GridPlace, (), (dimensions, coordinates))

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
