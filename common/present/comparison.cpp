#include "present/comparison.hpp"

#include "base/numbers.hpp"

#include <array>
#include <cmath>
#include <fmt/core.h>
#include <span>

namespace rankdbg {
namespace {

struct Sample {
    Rank rank;
    long double number = 0;
    const std::string* text = nullptr;
};

long double median(std::vector<long double> numbers) {
    std::ranges::sort(numbers);
    return (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
}

// Far from the median, by the median's own measure of spread: one wild rank would inflate a standard
// deviation.
RankSet outliers(const std::vector<Sample>& finite) {
    constexpr long double deviations = 8;
    if (finite.size() < 4) {
        return {};
    }
    std::vector<long double> numbers(finite.size());
    std::ranges::transform(finite, numbers.begin(), &Sample::number);
    const auto middle = median(numbers);
    for (auto& number : numbers) {
        number = std::abs(number - middle);
    }
    const auto spread = median(numbers);
    std::vector<RankSet::Range> far;
    for (std::size_t i = 0; spread > 0 && i < finite.size(); ++i) {
        if (numbers[i] > deviations * spread) {
            far.push_back({finite[i].rank.value, finite[i].rank.value});
        }
    }
    return RankSet::fromRanges(far);
}

// One bar a rank, or for each run of neighbours the one that lies furthest from the mean.
std::string sparkline(const std::vector<Sample>& samples, long double min, long double max,
                      long double mean) {
    constexpr std::array bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    constexpr std::size_t widest = 64;
    const auto run = (samples.size() + widest - 1) / widest;
    const auto distance = [&](const Sample& sample) {
        return std::isfinite(sample.number) ? std::abs(sample.number - mean) : HUGE_VALL;
    };
    std::string line;
    for (std::size_t first = 0; first < samples.size(); first += run) {
        const auto number =
            std::ranges::max(std::span(samples).subspan(first, std::min(run, samples.size() - first)), {},
                             distance)
                .number;
        const auto height = max > min ? (number - min) / (max - min) : 0;
        line += std::isfinite(number) ? bars.at(static_cast<std::size_t>(std::lround(height * 7))) : "!";
    }
    return line;
}

std::string withoutAddresses(std::string value) {
    constexpr std::size_t leastDigits = 6;
    for (auto at = value.find("0x"); at != std::string::npos; at = value.find("0x", at + 1)) {
        const auto end = std::min(value.find_first_not_of("0123456789abcdef", at + 2), value.size());
        if (end - at - 2 >= leastDigits) {
            value.erase(at + 2, end - at - 2);
        }
    }
    return value;
}

} // namespace

bool differInAddressesOnly(const Answers<ValueText>& groups) {
    return groups.size() > 1 && std::ranges::all_of(groups, [&](const auto& group) {
               return group.value && groups.front().value &&
                      withoutAddresses(group.value->value) == withoutAddresses(groups.front().value->value);
           });
}

Comparison compareRanks(const Answers<ValueText>& groups, bool hexadecimal) {
    std::vector<Sample> samples;
    std::map<std::string, RankSet> odd;
    RankSet answered;
    RankSet commonest;
    Merger<std::string> pointers;
    for (const auto& [ranks, answer] : groups) {
        if (!answer || answer->cut) { // cut values are neither equal nor different
            continue;
        }
        answered |= ranks;
        commonest = ranks.size() > commonest.size() ? ranks : commonest;
        if (!hexadecimal && answer->value.find("0x") != std::string::npos) {
            pointers.add(ranks, withoutAddresses(answer->value));
        }
        if (const auto number = parseNumber(answer->value)) {
            for (const Rank rank : ranks.list()) {
                samples.push_back({rank, *number, &answer->value});
            }
            if (!std::isfinite(*number)) {
                odd[std::isnan(*number) ? "NaN" : "Inf"] |= ranks;
            }
        }
    }
    for (const auto& [ranks, text] : pointers.take()) {
        commonest = ranks.size() > commonest.size() ? ranks : commonest;
    }
    std::ranges::sort(samples, {}, &Sample::rank);
    auto finite = samples;
    std::erase_if(finite, [](const Sample& sample) { return !std::isfinite(sample.number); });
    Comparison comparison;
    if (!finite.empty()) {
        const auto [least, most] = std::ranges::minmax(finite, {}, &Sample::number);
        long double mean = 0;
        for (const auto& sample : finite) {
            mean += sample.number;
        }
        mean /= static_cast<long double>(finite.size());
        comparison = {*least.text, *most.text, formatMean(mean),
                      sparkline(samples, least.number, most.number, mean)};
    }
    // Where NaN has spread to most ranks, the healthy ones are not the odd ones.
    const bool fewDiffer =
        commonest.size() * 3 >= answered.size() * 2 && !commonest.intersects(odd["NaN"] | odd["Inf"]);
    const auto rest = (fewDiffer ? answered - commonest : outliers(finite)) - odd["NaN"] - odd["Inf"];
    odd[fewDiffer ? "differs" : "outlier"] = rest;
    Merger<Label> merger;
    for (const auto& [why, ranks] : odd) {
        merger.add(ranks, {.value = why});
    }
    comparison.odd = merger.take();
    comparison.leftOut = unlessEmpty(ranksOf(groups) - answered);
    return comparison;
}

reply::Compared compared(const Answers<ValueText>& groups) {
    reply::Compared reply;
    reply.groups.reserve(groups.size());
    for (const auto& [ranks, answer] : groups) {
        reply.groups.push_back(
            {ranks, answer.map([](const ValueText& text) { return ComparedValue{text}; })});
    }
    if (anyAnswered(groups)) {
        reply.comparison = compareRanks(groups);
    }
    return reply;
}

std::optional<Statistics> combineStatistics(const Answers<ArraySummary>& groups) {
    std::optional<Statistics> all;
    long double sum = 0;
    for (const auto& [ranks, answer] : groups) {
        if (!answer) {
            continue;
        }
        const Statistics& own = answer->statistics;
        auto& total = all ? *all : all.emplace();
        total.count += own.count * ranks.size();
        total.nan += own.nan * ranks.size();
        total.inf += own.inf * ranks.size();
        const auto onRank = [rank = ranks.front()](const std::optional<std::string>& index) {
            return index ? std::optional(fmt::format("{} on rank {}", *index, rank.value)) : std::nullopt;
        };
        total.firstNan = total.firstNan ? total.firstNan : onRank(own.firstNan);
        total.firstInf = total.firstInf ? total.firstInf : onRank(own.firstInf);
        if (own.min && own.max && own.mean) {
            total.min = total.min && parseNumber(*total.min) <= parseNumber(*own.min) ? total.min : own.min;
            total.max = total.max && parseNumber(*total.max) >= parseNumber(*own.max) ? total.max : own.max;
            sum += parseNumber(*own.mean).value_or(0) *
                   static_cast<long double>((own.count - own.nan - own.inf) * ranks.size());
        }
    }
    if (all && all->min) {
        all->mean = formatMean(sum / static_cast<long double>(all->count - all->nan - all->inf));
    }
    return all;
}

} // namespace rankdbg
