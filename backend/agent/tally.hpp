// The statistics of an array, gathered piece by piece. A complex number counts by its magnitude.
#pragma once

#include "agent/array_reader.hpp"

namespace rankdbg::agent {

class Tally {
public:
    explicit Tally(std::string dtype) : dtype_(std::move(dtype)) {}

    // The next elements, side by side.
    void add(std::string_view bytes);
    // `subscripts` names an element by its number.
    [[nodiscard]] Statistics result(const std::function<std::string(std::int64_t)>& subscripts) const;

private:
    template <class T>
    void addAs(std::string_view bytes);

    std::string dtype_;
    Statistics counts_;
    long double sum_ = 0; // which no sum of doubles overflows
    long double min_ = 0;
    long double max_ = 0;
    std::optional<std::int64_t> firstNan_;
    std::optional<std::int64_t> firstInf_;
};

// Reads the whole array, letting the loop turn between pieces. Fails as soon as `valid` is false.
Task<Result<Tally>> tallyArray(io::Loop& loop, ArrayReader reader, ArrayLayout layout,
                               std::function<bool()> valid);

} // namespace rankdbg::agent
