// Look-ups by rank and by row that take logarithmic time, for tables that show one row for each rank.
#pragma once

#include "base/rank_set.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace rankdbg::gui {

// A value for each rank, stored once for each group.
template <class T>
class RankMap {
public:
    void assign(const RankSet& ranks, T value) {
        const auto shared = std::make_shared<const T>(std::move(value));
        for (const auto& [first, last] : ranks.ranges()) {
            const auto after = starts_.insert_or_assign(last + 1, at(last + 1)).first;
            starts_.erase(starts_.lower_bound(first), after);
            starts_.emplace_hint(after, first, shared);
        }
    }

    [[nodiscard]] const T* find(Rank rank) const { return at(rank.value).get(); }

private:
    [[nodiscard]] std::shared_ptr<const T> at(int rank) const {
        const auto next = starts_.upper_bound(rank);
        return next == starts_.begin() ? nullptr : std::prev(next)->second;
    }

    std::map<int, std::shared_ptr<const T>> starts_; // each value holds up to the next key
};

// Numbers the ranks of a set from 0. The set has gaps if only some ranks are debugged.
class RankRows {
public:
    RankRows() = default;
    explicit RankRows(RankSet ranks) : ranks_(std::move(ranks)) {
        for (const auto& [first, last] : ranks_.ranges()) {
            firstRows_.push_back(count_);
            count_ += last - first + 1;
        }
    }

    [[nodiscard]] const RankSet& ranks() const { return ranks_; }
    [[nodiscard]] int count() const { return count_; }

    [[nodiscard]] Rank rankAt(int row) const {
        const auto range = std::ranges::upper_bound(firstRows_, row) - firstRows_.begin() - 1;
        return {ranks_.ranges()[range].first + row - firstRows_[range]};
    }

    // The rank must be in the set.
    [[nodiscard]] int rowOf(Rank rank) const {
        const auto& ranges = ranks_.ranges();
        const auto range = std::ranges::lower_bound(ranges, rank.value, {}, &RankSet::Range::last);
        return firstRows_[range - ranges.begin()] + rank.value - range->first;
    }

private:
    RankSet ranks_;
    std::vector<int> firstRows_;
    int count_ = 0;
};

} // namespace rankdbg::gui
