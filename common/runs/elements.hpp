// Compares the elements of one message, or of one traced value, with those of the saved run.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace rankdbg::runs {

enum class Scalar : std::uint8_t { Byte, Signed, Unsigned, Logical, Real, Extended };

// So many equal scalars in a row. A complex number is two reals.
struct Stretch {
    Scalar scalar = Scalar::Byte;
    std::int64_t size = 1;
    std::int64_t count = 1;
};

// The packed bytes repeat these stretches.
struct Data {
    std::string_view bytes;
    std::span<const Stretch> layout;
};

// Elements [from, to), counted from 0.
struct Range {
    std::int64_t from = 0;
    std::int64_t to = 0;
};
using Ranges = std::vector<Range>;

struct Difference {
    std::int64_t elements = 0;
    std::int64_t count = 0; // of those beyond the tolerance
    Ranges ranges;          // the same. Beyond a thousand, the last takes in all the rest.
    std::vector<std::pair<std::string, std::string>> values; // of the first few: now, and as saved
    double largest = 0; // among the reals, relative to the largest magnitude
    bool anyVaries = false;
};

// `was` is as long as `now`. Elements that `vary` are left out; the ranges need not be in order.
Difference compareElements(Data now, std::string_view was, double tolerance, Ranges vary);
// "3 of 512 doubles differ; the first is element 17: 0.2500031, was 0.25."
std::string describe(const Difference& difference, Data now,
                     const std::function<std::string(std::int64_t)>& nameOf);
// A line for each of the first few that differ: its name, its value and the saved one, with tabs between.
std::string tabulate(const Difference& difference, const std::function<std::string(std::int64_t)>& nameOf);
// "512 doubles" for so many bytes of this layout.
std::string describeAmount(std::uint64_t bytes, std::span<const Stretch> layout);

// What stands for the reals where the data are not kept.
struct Sums {
    double sum = 0;
    double magnitudes = 0;
};
Sums sumsOf(Data data);
// The x87 leaves six bytes of each number unset.
void clearPadding(std::span<char> bytes, std::span<const Stretch> layout);

std::string withCommas(std::uint64_t number);
// With all its digits, or with two.
std::string shortest(double number);
std::string rough(double number);

} // namespace rankdbg::runs
