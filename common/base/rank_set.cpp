#include "base/rank_set.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>

namespace rankdbg {
namespace {

Result<int> parseRank(std::string_view text, std::string_view whole) {
    text = trim(text);
    if (text.empty() || !std::ranges::all_of(text, isDigit)) {
        return fail(fmt::format("\"{}\" is not a rank set. Write ranks and ranges, such as 0-3,7.", whole));
    }
    const auto number = parseInt(text);
    if (!number || *number >= RankSet::maxRanks) {
        return fail(fmt::format("Rank {} is too large: ranks go up to {}.", text, RankSet::maxRanks - 1));
    }
    return *number;
}

Result<RankSet::Range> parseRange(std::string_view text, std::string_view whole) {
    const auto dots = text.find("..");
    const auto at = dots != std::string_view::npos ? dots : text.find('-');
    const auto first = parseRank(text.substr(0, at), whole);
    const auto last =
        at == std::string_view::npos ? first : parseRank(text.substr(at + (at == dots ? 2 : 1)), whole);
    if (!first || !last) {
        return fail(first ? last.error() : first.error());
    }
    if (*last < *first) {
        return fail(fmt::format("The range {} runs backwards. Write {}-{}.", trim(text), *last, *first));
    }
    return RankSet::Range{*first, *last};
}

// Only the form that toString writes. Every message between programs has such sets, some very long.
std::optional<std::vector<RankSet::Range>> parseExactly(std::string_view text) {
    std::vector<RankSet::Range> ranges;
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto read = [&](int& rank) {
        const auto [stop, error] = std::from_chars(at, end, rank);
        const bool digit = error == std::errc{} && isDigit(*at);
        at = stop;
        return digit && rank < RankSet::maxRanks;
    };
    const auto take = [&](char separator) {
        const bool there = at != end && *at == separator;
        at += there ? 1 : 0;
        return there;
    };
    for (bool more = true; more; more = take(',')) {
        auto& range = ranges.emplace_back();
        if (!read(range.first)) {
            return std::nullopt;
        }
        range.last = range.first;
        if (take('-') && (!read(range.last) || range.last < range.first)) {
            return std::nullopt;
        }
    }
    return at == end ? std::optional(std::move(ranges)) : std::nullopt;
}

} // namespace

RankSet RankSet::firstN(int count) {
    RankSet set;
    if (count > 0) {
        set.ranges_.push_back({0, count - 1});
    }
    return set;
}

RankSet RankSet::fromRanges(std::vector<Range> ranges) {
    const auto before = [](Range a, Range b) { return a.first < b.first; };
    if (!std::is_sorted(ranges.begin(), ranges.end(), before)) {
        std::sort(ranges.begin(), ranges.end(), before);
    }
    RankSet set;
    for (const Range range : ranges) {
        set.append(range);
    }
    return set;
}

Result<RankSet> RankSet::parse(std::string_view text) {
    if (auto exact = parseExactly(text)) {
        return fromRanges(std::move(*exact));
    }
    const auto whole = trim(text);
    // A word processor makes an en dash of the hyphen.
    constexpr std::string_view dash = "\u2013";
    std::string plain(whole);
    for (auto at = plain.find(dash); at != std::string::npos; at = plain.find(dash, at)) {
        plain.replace(at, dash.size(), "-");
    }
    text = plain;
    if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'))) {
        text = text.substr(1, text.size() - 2);
    }
    std::vector<Range> ranges;
    for (const auto part : split(text, ',')) {
        const auto range = parseRange(part, whole);
        if (!range) {
            return fail(range.error());
        }
        ranges.push_back(*range);
    }
    return fromRanges(std::move(ranges));
}

int RankSet::size() const {
    int count = 0;
    for (const Range range : ranges_) {
        count += range.last - range.first + 1;
    }
    return count;
}

bool RankSet::contains(Rank rank) const {
    const auto found = std::ranges::lower_bound(ranges_, rank.value, {}, &Range::last);
    return found != ranges_.end() && found->first <= rank.value;
}

std::vector<Rank> RankSet::list() const {
    std::vector<Rank> ranks;
    for (const Range range : ranges_) {
        for (int rank = range.first; rank <= range.last; ++rank) {
            ranks.push_back(Rank{rank});
        }
    }
    return ranks;
}

std::string RankSet::toString() const {
    std::string text;
    const auto add = [&](char separator, int rank) {
        const fmt::format_int digits(rank);
        text += separator;
        text.append(digits.data(), digits.size());
    };
    for (const Range range : ranges_) {
        add(',', range.first);
        if (range.last != range.first) {
            add('-', range.last);
        }
    }
    return text.erase(0, 1);
}

std::string RankSet::describe() const {
    return (size() == 1 ? "rank " : "ranks ") + toString();
}

void RankSet::append(Range range) {
    if (!ranges_.empty() && range.first <= ranges_.back().last + 1) {
        ranges_.back().last = std::max(ranges_.back().last, range.last);
    } else {
        ranges_.push_back(range);
    }
}

RankSet& RankSet::operator|=(const RankSet& other) {
    if (other.empty() || this == &other) {
        return *this;
    }
    // Merging adds ranks mostly in ascending order, which needs no copy.
    if (empty() || other.ranges_.front().first >= ranges_.back().first) {
        for (const Range range : other.ranges_) {
            append(range);
        }
        return *this;
    }
    std::vector<Range> both(ranges_.size() + other.ranges_.size());
    std::ranges::merge(ranges_, other.ranges_, both.begin(), {}, &Range::first, &Range::first);
    ranges_.clear();
    for (const Range range : both) {
        append(range);
    }
    return *this;
}

RankSet operator&(const RankSet& left, const RankSet& right) {
    const bool leftIsSmaller = left.ranges_.size() <= right.ranges_.size();
    const auto& few = leftIsSmaller ? left.ranges_ : right.ranges_;
    const auto& many = leftIsSmaller ? right.ranges_ : left.ranges_;
    RankSet common;
    for (const auto range : few) {
        for (auto other = std::ranges::lower_bound(many, range.first, {}, &RankSet::Range::last);
             other != many.end() && other->first <= range.last; ++other) {
            common.append({std::max(range.first, other->first), std::min(range.last, other->last)});
        }
    }
    return common;
}

RankSet operator-(const RankSet& left, const RankSet& right) {
    RankSet rest;
    for (auto range : left.ranges_) {
        for (auto hole = std::ranges::lower_bound(right.ranges_, range.first, {}, &RankSet::Range::last);
             hole != right.ranges_.end() && hole->first <= range.last; ++hole) {
            if (hole->first > range.first) {
                rest.append({range.first, hole->first - 1});
            }
            range.first = hole->last + 1;
        }
        if (range.first <= range.last) {
            rest.append(range);
        }
    }
    return rest;
}

} // namespace rankdbg
