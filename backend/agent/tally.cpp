#include "agent/tally.hpp"

#include "model/numbers.hpp"

#include <cmath>
#include <limits>

namespace rankdbg::agent {
namespace {

template <class T>
T measure(T number) {
    return number;
}

template <class T>
T measure(std::complex<T> number) {
    return std::isnan(number.real()) || std::isnan(number.imag()) ? std::numeric_limits<T>::quiet_NaN()
                                                                  : std::abs(number);
}

template <class T>
std::string textOf(T number) {
    const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    return formatNumber(kind + std::to_string(sizeof number), reinterpret_cast<const char*>(&number));
}

} // namespace

template <class T>
void Tally::addAs(std::string_view bytes) {
    using Real = decltype(measure(T()));
    auto least = std::numeric_limits<Real>::max();
    auto most = std::numeric_limits<Real>::lowest();
    long double sum = 0;
    const auto count = static_cast<std::int64_t>(bytes.size() / sizeof(T));
    for (std::int64_t i = 0; i < count; ++i) {
        const Real number = measure(loadNumber<T>(bytes.data() + static_cast<std::size_t>(i) * sizeof(T)));
        if (std::isfinite(number)) {
            least = number < least ? number : least;
            most = number > most ? number : most;
            sum += number;
        } else {
            auto& first = std::isnan(number) ? firstNan_ : firstInf_;
            first = first.value_or(counts_.count + i);
            ++(std::isnan(number) ? counts_.nan : counts_.inf);
        }
    }
    counts_.count += count;
    sum_ += sum;
    if (least <= most && (!counts_.min || least < min_)) {
        min_ = least;
        counts_.min = textOf(least);
    }
    if (least <= most && (!counts_.max || most > max_)) {
        max_ = most;
        counts_.max = textOf(most);
    }
}

void Tally::add(std::string_view bytes) {
    withNumberType(dtype_, [&](auto zero) { addAs<decltype(zero)>(bytes); });
}

Statistics Tally::result(const std::function<std::string(std::int64_t)>& subscripts) const {
    auto statistics = counts_;
    if (const auto finite = counts_.count - counts_.nan - counts_.inf; finite > 0) {
        statistics.mean = formatMean(sum_ / static_cast<long double>(finite));
    }
    statistics.firstNan = firstNan_ ? std::optional(subscripts(*firstNan_)) : std::nullopt;
    statistics.firstInf = firstInf_ ? std::optional(subscripts(*firstInf_)) : std::nullopt;
    return statistics;
}

Task<Result<Tally>> tallyArray(io::Loop& loop, ArrayReader reader, ArrayLayout layout,
                               std::function<bool()> valid) {
    constexpr std::int64_t piece = 32768; // stays in the processor's cache
    Tally tally(layout.dtype);
    for (std::int64_t first = 0, count = layout.count(); first < count; first += piece) {
        if (!valid()) {
            co_return fail("The rank ran on while its array was read.");
        }
        if (const auto bytes = co_await reader.read(first, std::min(piece, count - first))) {
            tally.add(*bytes);
        } else {
            co_return fail(bytes.error());
        }
        const Promise<> turned;
        loop.post([turned] { turned.resolve(); });
        co_await turned.task();
    }
    co_return tally;
}

} // namespace rankdbg::agent
