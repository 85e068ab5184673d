// Every answer is a list of groups: a rank set and the one value that those ranks share.
#pragma once

#include "base/rank_set.hpp"
#include "base/result.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace rankdbg {

template <class T>
struct Group {
    RankSet ranks;
    T value;
    bool operator==(const Group&) const = default;
};

template <class T>
using Groups = std::vector<Group<T>>;

// Each rank has answered, or has its own error: one odd rank in a thousand ends nothing.
template <class T>
using Answers = Groups<Result<T>>;

// Collects values and joins the equal ones. An answer whose mergeable() is false keeps its own group.
template <class T>
class Merger {
public:
    void add(const RankSet& ranks, T value) {
        if (ranks.empty()) {
            return;
        }
        if constexpr (requires { value->mergeable(); }) {
            if (value && !value->mergeable()) {
                apart_.push_back({ranks, std::move(value)});
                return;
            }
        }
        auto& ranges = merged_[std::move(value)];
        ranges.insert(ranges.end(), ranks.ranges().begin(), ranks.ranges().end());
    }

    void add(Groups<T> groups) {
        for (auto& group : groups) {
            add(group.ranks, std::move(group.value));
        }
    }

    void fail(const Groups<Error>& errors) {
        for (const auto& [ranks, error] : errors) {
            add(ranks, rankdbg::fail(error));
        }
    }

    [[nodiscard]] bool empty() const { return merged_.empty() && apart_.empty(); }

    // Empties the merger. Groups come in the order of their lowest rank.
    Groups<T> take() {
        Groups<T> groups = std::exchange(apart_, {});
        while (!merged_.empty()) {
            auto node = merged_.extract(merged_.begin());
            groups.push_back({RankSet::fromRanges(std::move(node.mapped())), std::move(node.key())});
        }
        std::sort(groups.begin(), groups.end(),
                  [](const auto& a, const auto& b) { return a.ranks.front() < b.ranks.front(); });
        return groups;
    }

private:
    struct Order {
        template <class Value>
        bool operator()(const Value& a, const Value& b) const {
            return a < b;
        }
        template <class Value>
        bool operator()(const Result<Value>& a, const Result<Value>& b) const {
            return a && b ? *a < *b : !a && (b || a.error() < b.error());
        }
    };

    std::map<T, std::vector<RankSet::Range>, Order> merged_;
    Groups<T> apart_;
};

template <class T>
RankSet ranksOf(const Groups<T>& groups) {
    RankSet ranks;
    for (const auto& group : groups) {
        ranks |= group.ranks;
    }
    return ranks;
}

// Takes the ranks out of every group, and drops the groups that become empty.
template <class T>
void removeRanks(Groups<T>& groups, const RankSet& ranks) {
    for (auto& group : groups) {
        group.ranks -= ranks;
    }
    std::erase_if(groups, [](const auto& group) { return group.ranks.empty(); });
}

template <class T>
Groups<T> onlyRanks(Groups<T> groups, const RankSet& ranks) {
    removeRanks(groups, ranksOf(groups) - ranks);
    return groups;
}

// The ranks that have no error.
template <class T>
RankSet answeredIn(const Answers<T>& groups) {
    RankSet ranks;
    for (const auto& group : groups) {
        ranks |= group.value ? group.ranks : RankSet();
    }
    return ranks;
}

template <class T>
bool anyAnswered(const Answers<T>& groups) {
    return std::ranges::any_of(groups, [](const auto& group) { return group.value.has_value(); });
}

template <class T>
Groups<Error> errorsIn(const Answers<T>& groups) {
    Groups<Error> errors;
    for (const auto& group : groups) {
        if (!group.value) {
            errors.push_back({group.ranks, group.value.error()});
        }
    }
    return errors;
}

template <class T>
Answers<T> asAnswers(const Groups<Error>& errors) {
    Answers<T> groups;
    groups.reserve(errors.size());
    for (const auto& [ranks, error] : errors) {
        groups.push_back({ranks, fail(error)});
    }
    return groups;
}

} // namespace rankdbg
