#include "session/data/array_difference.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

#include <cmath>
#include <fmt/core.h>

namespace rankdbg {
namespace {

// NaN if just one of the two is. long double holds the difference of any two 64-bit integers.
template <class Number>
long double distance(Number own, Number reference) {
    if constexpr (std::is_arithmetic_v<Number>) {
        const auto a = static_cast<long double>(own);
        const auto b = static_cast<long double>(reference);
        return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : std::abs(a - b);
    } else {
        const auto real = distance(own.real(), reference.real());
        const auto imaginary = distance(own.imag(), reference.imag());
        return std::isnan(real + imaginary) ? real + imaginary : std::hypot(real, imaginary);
    }
}

std::string asWritten(const std::vector<std::string>& parts, bool fortran) {
    return fortran ? '(' + join(parts, ",") + ')' : '[' + join(parts, "][") + ']';
}

std::string indexOf(const ArrayData& array, std::int64_t number) {
    std::vector<std::string> subscripts(array.shape.size());
    for (std::size_t i = 0; i < subscripts.size(); ++i) {
        const auto dimension = array.fortranOrder ? i : subscripts.size() - 1 - i;
        subscripts[dimension] =
            std::to_string(array.first[dimension] + number % array.shape[dimension] * array.step[dimension]);
        number /= array.shape[dimension];
    }
    return asWritten(subscripts, array.fortranOrder);
}

std::string shapeOf(const ArrayData& array) {
    std::vector<std::string> extents;
    extents.reserve(array.shape.size());
    for (const auto extent : array.shape) {
        extents.push_back(std::to_string(extent));
    }
    return asWritten(extents, array.fortranOrder);
}

} // namespace

std::int64_t elementsOf(const ArrayData& array) {
    std::int64_t count = 1;
    for (const auto extent : array.shape) {
        count *= extent;
    }
    return count;
}

std::optional<std::string> mismatchOf(const ArrayData& array, const ArrayData& reference,
                                      Rank referenceRank) {
    if (array.shape != reference.shape) {
        return fmt::format("its shape {} differs from rank {}'s {}; compare a section that both have",
                           shapeOf(array), referenceRank.value, shapeOf(reference));
    }
    if (array.dtype != reference.dtype || array.fortranOrder != reference.fortranOrder) {
        return fmt::format("its type or language differs from rank {}'s", referenceRank.value);
    }
    return std::nullopt;
}

void ArrayDifference::add(const std::string& dtype, std::int64_t first, std::string_view own,
                          std::string_view reference) {
    if (own == reference) {
        return;
    }
    withNumberType(dtype, [&](auto zero) {
        using Number = decltype(zero);
        auto number = first;
        for (std::size_t at = 0; at + sizeof(Number) <= std::min(own.size(), reference.size());
             at += sizeof(Number), ++number) {
            const auto apart = distance(loadNumber<Number>(&own[at]), loadNumber<Number>(&reference[at]));
            if (apart == 0) {
                continue;
            }
            if (count_++ == 0) {
                first_ = number;
                firstValues_ =
                    formatNumber(dtype, &own[at]) + " against " + formatNumber(dtype, &reference[at]);
            }
            if (std::isnan(apart)) {
                ++nan_;
            } else if (!largest_ || apart > *largest_) {
                largest_ = apart;
                largestAt_ = number;
            }
        }
    });
}

ComparedValue ArrayDifference::answer(const ArrayData& array, Rank referenceRank) const {
    Difference difference{referenceRank.value, count_, nan_};
    const auto all = elementsOf(array);
    if (count_ == 0) {
        return {{fmt::format("{} element{}, the same as on rank {}", all, all == 1 ? "" : "s",
                             referenceRank.value)},
                difference};
    }
    difference.first = indexOf(array, first_);
    auto text = fmt::format("{} of {} elements differ{} from rank {}; first at {}: {}", count_, all,
                            count_ == 1 ? "s" : "", referenceRank.value, *difference.first, firstValues_);
    if (largest_) {
        const bool whole = array.dtype.find_first_of("iub") == 0;
        difference.largest = whole ? fmt::format("{:.0f}", *largest_) : formatMean(*largest_);
        difference.largestAt = indexOf(array, largestAt_);
        text += fmt::format("; largest difference {} at {}", *difference.largest, *difference.largestAt);
    }
    text += nan_ > 0 ? fmt::format("; {} NaN on only one of the two ranks", nan_) : "";
    return {{text}, difference};
}

} // namespace rankdbg
