#include "values/arrays/statistics.hpp"

#include "values/intrinsics.hpp"
#include "values/text/scalar_text.hpp"

namespace rankdbg::values {
namespace {

template <class T>
constexpr bool isWhole = std::is_integral_v<T> || std::is_same_v<T, Int>;

using TwoReals = double __attribute__((vector_size(16)));

// Two running extremes and sums. What each addition rounds away is summed too, so no digit of the mean is
// lost.
struct Lanes {
    TwoReals low;
    TwoReals high;
    TwoReals sum{};
    TwoReals lost{};

    [[gnu::always_inline]] void add(TwoReals numbers) {
        low = numbers < low ? numbers : low;
        high = numbers > high ? numbers : high;
        const TwoReals next = sum + numbers;
        const TwoReals taken = next - sum;
        lost += (sum - (next - taken)) + (numbers - taken);
        sum = next;
    }
    [[nodiscard]] long double total() const { return 0.0L + sum[0] + sum[1] + lost[0] + lost[1]; }
};

// What one piece of an array adds. It has no call in it, so that its numbers stay in registers.
template <class T>
struct Piece {
    T least = 0;
    T most = 0;
    long double sum = 0; // which no sum of doubles overflows
    std::int64_t finite = 0;

    Piece(const char* bytes, std::int64_t count) {
        if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
            if (takeInLanes(bytes, count)) {
                return;
            }
        }
        T low = 0;
        T high = 0;
        std::conditional_t<std::is_same_v<T, std::int32_t>, std::int64_t, long double> total = 0;
        std::int64_t seen = 0;
        for (const char* end = bytes + static_cast<std::size_t>(count) * sizeof(T); bytes != end;
             bytes += sizeof(T)) {
            const auto number = loadNumber<T>(bytes);
            if constexpr (!isWhole<T>) {
                if (!isFinite(number)) {
                    continue;
                }
            }
            if (seen++ == 0) {
                low = high = number;
            }
            low = number < low ? number : low;
            high = number > high ? number : high;
            total += static_cast<decltype(total)>(number);
        }
        std::tie(least, most, sum, finite) = std::tuple(low, high, total, seen);
    }

    // False if a number or the sum is not finite.
    bool takeInLanes(const char* bytes, std::int64_t count) {
        if (count == 0 || count % 4 != 0) {
            return false;
        }
        const auto pairAt = [bytes](std::int64_t index) {
            const char* first = bytes + static_cast<std::size_t>(index) * sizeof(T);
            return TwoReals{loadNumber<T>(first), loadNumber<T>(first + sizeof(T))};
        };
        Lanes even{pairAt(0), pairAt(0)};
        Lanes odd = even;
        for (std::int64_t index = 0; index < count; index += 4) {
            even.add(pairAt(index));
            odd.add(pairAt(index + 2));
        }
        least = static_cast<T>(std::min({even.low[0], even.low[1], odd.low[0], odd.low[1]}));
        most = static_cast<T>(std::max({even.high[0], even.high[1], odd.high[0], odd.high[1]}));
        sum = even.total() + odd.total();
        finite = count;
        return isFinite(sum);
    }
};

// The first element of a piece that has that value.
template <class T>
std::int64_t findIn(const Value& array, std::pair<std::int64_t, std::int64_t> piece, T wanted) {
    const auto [first, count] = piece;
    std::string bytes(static_cast<std::size_t>(count) * sizeof(T), '\0');
    array.read(first, count, bytes.data());
    std::int64_t at = 0;
    while (at + 1 < count && loadNumber<T>(&bytes[static_cast<std::size_t>(at) * sizeof(T)]) != wanted) {
        ++at;
    }
    return first + at;
}

template <class T>
Statistics gather(const Value& array, const std::function<std::string(std::int64_t)>& subscripts,
                  Landmarks* landmarks) {
    Statistics found{.count = array.checkedCount()};
    Landmarks marks;
    Piece<T> all(nullptr, 0);
    std::pair<std::int64_t, std::int64_t> lowest; // the pieces with the extremes
    std::pair<std::int64_t, std::int64_t> highest;
    array.forEachPiece([&](std::int64_t first, std::int64_t count, const char* bytes) {
        const Piece<T> piece(bytes, count);
        if (all.finite == 0 || (piece.finite > 0 && piece.least < all.least)) {
            all.least = piece.least;
            lowest = {first, count};
        }
        if (all.finite == 0 || (piece.finite > 0 && piece.most > all.most)) {
            all.most = piece.most;
            highest = {first, count};
        }
        all.sum += piece.sum;
        all.finite += piece.finite;
        if constexpr (!isWhole<T>) {
            for (std::int64_t i = 0; piece.finite < count && i < count; ++i) {
                if (const auto number = loadNumber<T>(bytes + static_cast<std::size_t>(i) * sizeof(T));
                    !isFinite(number)) {
                    auto& where = isNan(number) ? found.firstNan : found.firstInf;
                    if (++(isNan(number) ? found.nan : found.inf) == 1) {
                        where = subscripts(first + i);
                        (isNan(number) ? marks.nan : marks.inf) = first + i;
                    }
                }
            }
        }
    });
    if (all.finite > 0) {
        found.min = numberText(array.element, reinterpret_cast<const char*>(&all.least), {});
        found.max = numberText(array.element, reinterpret_cast<const char*>(&all.most), {});
        found.mean = formatMean(all.sum / static_cast<long double>(all.finite));
    }
    if (landmarks != nullptr) {
        *landmarks = marks;
        if (all.finite > 0) {
            landmarks->min = findIn(array, lowest, all.least);
            landmarks->max = findIn(array, highest, all.most);
        }
    }
    return found;
}

// A NaN in either part counts as one, even beside an infinity.
Value magnitudes(const Value& array) {
    const auto type = Element::of(Category::Real, array.element.kind);
    return elemental({array}, type, withReal(type.kind, [](auto zero) -> Kernel {
                         return [hypot = functionOfTwo("hypot")](const char* const* in, char* out) {
                             const auto [re, im] = loadNumber<std::array<decltype(zero), 2>>(in[0]);
                             storeNumber(out, isNan(re) ? re : isNan(im) ? im : hypot(re, im));
                         };
                     }));
}

} // namespace

Statistics statisticsOf(const Value& array, const std::function<std::string(std::int64_t)>& subscripts,
                        Landmarks* landmarks) {
    if (array.is(Category::Complex)) {
        return statisticsOf(magnitudes(array), subscripts, landmarks);
    }
    if (array.is(Category::Real)) {
        return withReal(array.element.kind,
                        [&](auto zero) { return gather<decltype(zero)>(array, subscripts, landmarks); });
    }
    auto integers = array;
    integers.element.category = Category::Integer;
    if (integers.element.sameAs(Element::of(Category::Integer, 4))) {
        return gather<std::int32_t>(integers, subscripts, landmarks);
    }
    const bool wide = integers.element.size > (integers.element.isUnsigned ? 4 : 8);
    const auto same = converted(integers, Element::of(Category::Integer, wide ? 16 : 8));
    return wide ? gather<Int>(same, subscripts, landmarks)
                : gather<std::int64_t>(same, subscripts, landmarks);
}

} // namespace rankdbg::values
