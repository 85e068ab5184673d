// A set of ranks, kept as ascending ranges so that its cost follows the ranges and not the ranks.
#pragma once

#include "base/ids.hpp"
#include "base/result.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace rankdbg {

class RankSet {
public:
    static constexpr int maxRanks = 1 << 24;

    struct Range {
        int first = 0;
        int last = 0; // inclusive
        bool operator==(const Range&) const = default;
    };

    RankSet() = default;
    explicit RankSet(Rank rank) : ranges_{{rank.value, rank.value}} {}
    // Ranks 0 to count - 1.
    static RankSet firstN(int count);
    // Takes ranges in any order, overlapping or not.
    static RankSet fromRanges(std::vector<Range> ranges);
    // Reads "0-3,7" as people type it: also "0-3, 7", "[0-3]" and "0..3". Empty text is the empty set.
    static Result<RankSet> parse(std::string_view text);

    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] int size() const;
    [[nodiscard]] bool contains(Rank rank) const;
    [[nodiscard]] bool intersects(const RankSet& other) const { return !(*this & other).empty(); }
    // The set must not be empty.
    [[nodiscard]] Rank front() const { return Rank{ranges_.front().first}; }
    [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
    [[nodiscard]] std::vector<Rank> list() const;
    [[nodiscard]] std::string toString() const;
    // "rank 3" or "ranks 0-2", for sentences.
    [[nodiscard]] std::string describe() const;

    RankSet& operator|=(const RankSet& other);
    RankSet& operator-=(const RankSet& other) { return *this = *this - other; }
    friend RankSet operator|(RankSet left, const RankSet& right) { return left |= right; }
    friend RankSet operator&(const RankSet& left, const RankSet& right);
    friend RankSet operator-(const RankSet& left, const RankSet& right);
    bool operator==(const RankSet&) const = default;

private:
    void append(Range range);

    std::vector<Range> ranges_;
};

} // namespace rankdbg
