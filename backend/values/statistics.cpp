#include "values/statistics.hpp"

#include "values/intrinsics.hpp"
#include "values/scalar_text.hpp"

namespace rankdbg::values {
namespace {

template <class T>
Statistics gather(const Value& array, const std::function<std::string(std::int64_t)>& subscripts) {
    Statistics found{.count = array.checkedCount()};
    std::optional<std::pair<T, T>> range;
    long double sum = 0; // which no sum of doubles overflows
    array.forEachPiece([&](std::int64_t first, std::int64_t count, const char* bytes) {
        long double part = 0;
        auto [least, most] = range.value_or(std::pair<T, T>());
        bool any = range.has_value();
        for (std::int64_t i = 0; i < count; ++i) {
            const auto number = loadNumber<T>(bytes + static_cast<std::size_t>(i) * sizeof(T));
            if constexpr (!std::is_integral_v<T> && !std::is_same_v<T, Int>) {
                if (!isFinite(number)) {
                    auto& where = isNan(number) ? found.firstNan : found.firstInf;
                    where = where ? where : subscripts(first + i);
                    ++(isNan(number) ? found.nan : found.inf);
                    continue;
                }
            }
            least = !any || number < least ? number : least;
            most = !any || number > most ? number : most;
            any = true;
            part += static_cast<long double>(number);
        }
        range = any ? std::optional(std::pair(least, most)) : std::nullopt;
        sum += part;
    });
    if (range) {
        found.min = numberText(array.element, reinterpret_cast<const char*>(&range->first), {});
        found.max = numberText(array.element, reinterpret_cast<const char*>(&range->second), {});
        found.mean = formatMean(sum / static_cast<long double>(found.count - found.nan - found.inf));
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

Statistics statisticsOf(const Value& array, const std::function<std::string(std::int64_t)>& subscripts) {
    if (array.is(Category::Complex)) {
        return statisticsOf(magnitudes(array), subscripts);
    }
    if (array.is(Category::Real)) {
        return withReal(array.element.kind,
                        [&](auto zero) { return gather<decltype(zero)>(array, subscripts); });
    }
    auto integers = array;
    integers.element.category = Category::Integer;
    if (integers.element.sameAs(Element::of(Category::Integer, 4))) {
        return gather<std::int32_t>(integers, subscripts);
    }
    const bool wide = integers.element.size > (integers.element.isUnsigned ? 4 : 8);
    const auto same = converted(integers, Element::of(Category::Integer, wide ? 16 : 8));
    return wide ? gather<Int>(same, subscripts) : gather<std::int64_t>(same, subscripts);
}

} // namespace rankdbg::values
