#include "runs/elements.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

namespace rankdbg::runs {
namespace {

#if LDBL_MANT_DIG == 113
using Quadruple = long double;
#else
__extension__ using Quadruple = __float128;
#endif

template <class T>
T numberAt(const char* bytes) {
    T number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

bool isReal(const Stretch& stretch) {
    return stretch.scalar == Scalar::Real || stretch.scalar == Scalar::Extended;
}

// Calls `use` with the stretch, the offset and the number of each whole element.
template <class Use>
void forEachElement(std::size_t bytes, std::span<const Stretch> layout, Use use) {
    std::int64_t number = 0;
    for (std::size_t at = 0, next = 0; !layout.empty(); next = (next + 1) % layout.size()) {
        const Stretch& stretch = layout[next];
        const auto size = static_cast<std::size_t>(stretch.size);
        for (auto left = layout.size() == 1 ? INT64_MAX : stretch.count; left > 0; --left, at += size) {
            if (at + size > bytes) {
                return;
            }
            use(stretch, at, number++);
        }
    }
}

template <class Use>
auto withRealType(const Stretch& stretch, Use use) {
    return stretch.size == 8                    ? use(0.0)
           : stretch.size == 4                  ? use(0.0F)
           : stretch.scalar == Scalar::Extended ? use(0.0L)
                                                : use(Quadruple{0});
}

double realAt(const Stretch& stretch, const char* bytes) {
    return withRealType(stretch,
                        [&](auto zero) { return static_cast<double>(numberAt<decltype(zero)>(bytes)); });
}

// Two NaNs are alike, and so are the two zeros.
double distanceOf(const Stretch& stretch, const char* one, const char* other) {
    return withRealType(stretch, [&](auto zero) {
        const auto first = numberAt<decltype(zero)>(one);
        const auto second = numberAt<decltype(zero)>(other);
        if (first == second || (__builtin_isnan(first) && __builtin_isnan(second))) {
            return 0.0;
        }
        const double distance = std::fabs(static_cast<double>(first - second));
        return std::isnan(distance) ? HUGE_VAL : std::max(distance, DBL_TRUE_MIN);
    });
}

std::uint64_t wordAt(const Stretch& stretch, const char* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, static_cast<std::size_t>(std::min<std::int64_t>(stretch.size, 8)));
    return word;
}

template <class... Format>
std::string digitsOf(auto number, Format... format) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number, format...).ptr};
}

std::string textAt(const Stretch& stretch, const char* bytes) {
    const auto word = wordAt(stretch, bytes);
    const auto spare = 64 - 8 * std::min<std::int64_t>(stretch.size, 8);
    switch (stretch.scalar) {
    case Scalar::Signed:
        return digitsOf(static_cast<std::int64_t>(word << spare) >> spare);
    case Scalar::Logical:
        return word != 0 ? "true" : "false";
    case Scalar::Byte:
    case Scalar::Unsigned:
        return digitsOf(word);
    default:
        return withRealType(stretch, [&](auto zero) {
            using Shown = std::conditional_t<(sizeof zero > 8), long double, decltype(zero)>;
            return digitsOf(static_cast<Shown>(numberAt<decltype(zero)>(bytes)));
        });
    }
}

// For numbers that only grow.
class RangeCursor {
public:
    explicit RangeCursor(const Ranges& sorted) : rest_(sorted) {}

    bool holds(std::int64_t number) {
        while (!rest_.empty() && rest_.front().to <= number) {
            rest_ = rest_.subspan(1);
        }
        return !rest_.empty() && rest_.front().from <= number;
    }

private:
    std::span<const Range> rest_;
};

double largestMagnitude(Data now, std::string_view was, const Ranges& vary) {
    double largest = 0;
    RangeCursor varying(vary);
    forEachElement(was.size(), now.layout, [&](const Stretch& stretch, std::size_t at, std::int64_t number) {
        if (isReal(stretch) && !varying.holds(number)) {
            for (const double magnitude :
                 {std::fabs(realAt(stretch, &now.bytes[at])), std::fabs(realAt(stretch, &was[at]))}) {
                largest = std::isfinite(magnitude) ? std::max(largest, magnitude) : largest;
            }
        }
    });
    return largest;
}

std::string nounOf(std::span<const Stretch> layout, bool plural) {
    const auto only = layout.size() == 1 ? layout.front() : Stretch{.size = 0};
    const char* noun = only.size == 0                   ? "element"
                       : only.scalar == Scalar::Byte    ? "byte"
                       : only.scalar == Scalar::Logical ? "logical"
                       : !isReal(only)                  ? "integer"
                       : only.size == 8                 ? "double"
                       : only.size == 4                 ? "float"
                                                        : "real";
    return std::string(noun) + (plural ? "s" : "");
}

} // namespace

Difference compareElements(Data now, std::string_view was, double tolerance, Ranges vary) {
    constexpr std::size_t mostRanges = 1000;
    constexpr std::int64_t mostListed = 32;
    std::ranges::sort(vary, {}, &Range::from);
    const double scale = largestMagnitude(now, was, vary);
    Difference found;
    RangeCursor varying(vary);
    forEachElement(was.size(), now.layout, [&](const Stretch& stretch, std::size_t at, std::int64_t number) {
        const char* one = &now.bytes[at];
        const char* other = &was[at];
        const double distance = isReal(stretch) ? distanceOf(stretch, one, other) : 0;
        ++found.elements;
        if (isReal(stretch) ? distance == 0
            : stretch.scalar == Scalar::Logical
                ? (wordAt(stretch, one) != 0) == (wordAt(stretch, other) != 0)
                : std::memcmp(one, other, static_cast<std::size_t>(stretch.size)) == 0) {
            return;
        }
        if (varying.holds(number)) {
            found.anyVaries = true;
            return;
        }
        found.largest = std::max(found.largest, distance == 0 ? 0 : distance / scale);
        if (isReal(stretch) && distance <= tolerance * scale) {
            return;
        }
        if (found.count++ < mostListed) {
            found.values.emplace_back(textAt(stretch, one), textAt(stretch, other));
        }
        if (found.ranges.empty() || (found.ranges.back().to < number && found.ranges.size() < mostRanges)) {
            found.ranges.push_back({number});
        }
        found.ranges.back().to = number + 1;
    });
    return found;
}

std::string describe(const Difference& difference, Data now,
                     const std::function<std::string(std::int64_t)>& nameOf) {
    const auto values = difference.values.front().first + ", was " + difference.values.front().second + '.';
    if (difference.elements == 1) {
        return "The " + nounOf(now.layout, false) + " is " + values;
    }
    return withCommas(static_cast<std::uint64_t>(difference.count)) + " of " +
           withCommas(static_cast<std::uint64_t>(difference.elements)) + ' ' + nounOf(now.layout, true) +
           (difference.count == 1 ? " differs, element " : " differ; the first is element ") +
           nameOf(difference.ranges.front().from) + ": " + values;
}

std::string tabulate(const Difference& difference, const std::function<std::string(std::int64_t)>& nameOf) {
    std::string table;
    auto pair = difference.values.begin();
    for (const auto& [from, to] : difference.ranges) {
        for (auto number = from; number < to && pair != difference.values.end(); ++number, ++pair) {
            table += nameOf(number) + '\t' + pair->first + '\t' + pair->second + '\n';
        }
    }
    return table;
}

std::string describeAmount(std::uint64_t bytes, std::span<const Stretch> layout) {
    const std::array<Stretch, 1> plain{};
    if (layout.size() != 1 || bytes % static_cast<std::uint64_t>(layout.front().size) != 0) {
        layout = plain;
    }
    const auto count = bytes / static_cast<std::uint64_t>(layout.front().size);
    return withCommas(count) + ' ' + nounOf(layout, count != 1);
}

Sums sumsOf(Data data) {
    Sums sums;
    forEachElement(std::ranges::any_of(data.layout, isReal) ? data.bytes.size() : 0, data.layout,
                   [&](const Stretch& stretch, std::size_t at, std::int64_t /*number*/) {
                       const double number = isReal(stretch) ? realAt(stretch, &data.bytes[at]) : 0;
                       sums = {sums.sum + number, sums.magnitudes + std::fabs(number)};
                   });
    return sums;
}

void clearPadding(std::span<char> bytes, std::span<const Stretch> layout) {
    constexpr std::size_t used = 10;
    forEachElement(LDBL_MANT_DIG == 64 ? bytes.size() : 0, layout,
                   [&](const Stretch& stretch, std::size_t at, std::int64_t /*number*/) {
                       if (stretch.scalar == Scalar::Extended) {
                           std::ranges::fill(bytes.subspan(at + used, sizeof(long double) - used), 0);
                       }
                   });
}

std::string withCommas(std::uint64_t number) {
    const auto last = digitsOf(1000 + number % 1000).substr(1);
    return number < 1000 ? digitsOf(number) : withCommas(number / 1000) + ',' + last;
}

std::string shortest(double number) {
    return digitsOf(number);
}

std::string rough(double number) {
    return digitsOf(number, std::chars_format::general, 2);
}

} // namespace rankdbg::runs
