#include "wire/value_merger.hpp"

#include "base/numbers.hpp"

#include <cmath>
#include <fmt/core.h>
#include <span>

namespace rankdbg::wire {
namespace {

using Ranges = std::vector<RankSet::Range>;

struct Entry {
    const ValueText* common;
    const std::string* value;
    Ranges* ranges;
    int ranks = 0;
    int lowest = RankSet::maxRanks;
    std::optional<long double> number; // if it is a finite one
    bool odd = false;
};

// Leaves the entries that are shown: what is no number among numbers, then the largest groups, then the
// lowest ranks.
Group<Result<ValueText>> summarise(std::vector<Entry>& entries, std::size_t shown) {
    std::size_t numbers = 0;
    for (auto& entry : entries) {
        const auto number = parseNumber(*entry.value);
        entry.number = number && std::isfinite(*number) ? number : std::nullopt;
        numbers += entry.number ? 1 : 0;
        for (const auto range : *entry.ranges) {
            entry.ranks += range.last - range.first + 1;
            entry.lowest = std::min(entry.lowest, range.first);
        }
    }
    for (auto& entry : entries) {
        entry.odd = !entry.number && 2 * numbers > entries.size();
    }
    std::ranges::nth_element(
        entries, entries.begin() + static_cast<std::ptrdiff_t>(shown), {},
        [](const Entry& entry) { return std::tuple(!entry.odd, -entry.ranks, entry.lowest); });
    const auto rest = std::span(entries).subspan(shown);
    Ranges ranges;
    for (const auto& entry : rest) {
        ranges.insert(ranges.end(), entry.ranges->begin(), entry.ranges->end());
    }
    const auto [least, most] = std::ranges::minmax_element(rest, {}, &Entry::number);
    auto group =
        restOfSummary(RankSet::fromRanges(std::move(ranges)), rest.size(),
                      least->number ? std::optional(std::pair(*least->value, *most->value)) : std::nullopt);
    entries.resize(shown);
    return group;
}

} // namespace

Group<Result<ValueText>> restOfSummary(RankSet ranks, std::size_t values,
                                       const std::optional<std::pair<std::string, std::string>>& range) {
    const auto from = range ? fmt::format(", from {} to {}", range->first, range->second) : "";
    return {std::move(ranks), ValueText{.value = fmt::format("<{} other values{}>", values, from),
                                        .cut = true,
                                        .total = static_cast<std::int64_t>(values)}};
}

void ValueMerger::add(const RankSet& ranks, Result<ValueText> answer) {
    if (!answer || ranks.empty()) {
        errors_.add(ranks, std::move(answer));
        return;
    }
    auto value = std::exchange(answer->value, {});
    // A cut value merges with no other, so it is told apart by its rank until it is taken.
    value += answer->cut ? '\0' + std::to_string(ranks.front().value) : "";
    auto& ranges = values_[std::move(*answer)][std::move(value)];
    ranges.insert(ranges.end(), ranks.ranges().begin(), ranks.ranges().end());
}

void ValueMerger::add(Answers<ValueText> groups) {
    for (auto& group : groups) {
        add(group.ranks, std::move(group.value));
    }
}

void ValueMerger::add(Column column) {
    auto& values = values_[column.common];
    for (std::size_t i = 0; i < std::min(column.ranks.size(), column.values.size()); ++i) {
        if (const auto ranks = RankSet::parse(column.ranks[i]); ranks && !ranks->empty()) {
            auto& ranges = values[std::move(column.values[i])];
            ranges.insert(ranges.end(), ranks->ranges().begin(), ranks->ranges().end());
        }
    }
}

std::vector<Column> ValueMerger::takeColumns() {
    std::vector<Column> columns;
    for (auto& [common, values] : std::exchange(values_, {})) {
        auto& column = columns.emplace_back(Column{.common = common});
        for (auto& [value, ranges] : values) {
            column.ranks.push_back(RankSet::fromRanges(std::move(ranges)).toString());
            column.values.push_back(value);
        }
    }
    return columns;
}

Answers<ValueText> ValueMerger::take(std::optional<std::size_t> most) {
    std::vector<Entry> entries;
    for (auto& [common, values] : values_) {
        for (auto& [value, ranges] : values) {
            entries.push_back({&common, &value, &ranges});
        }
    }
    std::optional<Group<Result<ValueText>>> rest;
    if (most && entries.size() > *most) {
        rest = summarise(entries, std::min(*most - 1, shownInSummary));
    }
    // In order beforehand, since groups are slow to move.
    std::vector<std::pair<RankSet, const Entry*>> ordered;
    ordered.reserve(entries.size());
    for (const auto& entry : entries) {
        ordered.emplace_back(RankSet::fromRanges(std::move(*entry.ranges)), &entry);
    }
    std::ranges::sort(ordered, {}, [](const auto& pair) { return pair.first.front(); });
    auto errors = errors_.take();
    auto error = errors.begin();
    Answers<ValueText> groups;
    groups.reserve(errors.size() + ordered.size() + 1);
    for (auto& [ranks, entry] : ordered) {
        for (; error != errors.end() && error->ranks.front() < ranks.front(); ++error) {
            groups.push_back(std::move(*error));
        }
        const std::string& value = *entry->value;
        groups.push_back({std::move(ranks), *entry->common});
        groups.back().value->value = entry->common->cut ? value.substr(0, value.rfind('\0')) : value;
    }
    std::move(error, errors.end(), std::back_inserter(groups));
    if (rest) {
        groups.push_back(std::move(*rest));
    }
    values_.clear();
    return groups;
}

} // namespace rankdbg::wire
