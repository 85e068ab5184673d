// Holds one rank's array against a reference rank's, piece by piece, so that neither is ever held whole.
#pragma once

#include "api/answers.hpp"

namespace rankdbg {

// Why two arrays cannot be compared element by element, if they cannot.
std::optional<std::string> mismatchOf(const ArrayData& array, const ArrayData& reference, Rank referenceRank);
std::int64_t elementsOf(const ArrayData& array);

class ArrayDifference {
public:
    // Both hold the same elements, from number `first` on, in the order of memory. A NaN equals any NaN.
    void add(const std::string& dtype, std::int64_t first, std::string_view own, std::string_view reference);
    // With `difference`, and the same in words as `value`. Indices are those of `array`.
    [[nodiscard]] ComparedValue answer(const ArrayData& array, Rank referenceRank) const;

private:
    std::int64_t count_ = 0;
    std::int64_t nan_ = 0;
    std::int64_t first_ = 0;
    std::string firstValues_;
    std::optional<long double> largest_;
    std::int64_t largestAt_ = 0;
};

} // namespace rankdbg
