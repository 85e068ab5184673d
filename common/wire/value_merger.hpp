// Merges answers where every rank may have its own value. An Answer takes a kilobyte, so values are kept, and
// sent, as bare strings under what they have in common.
#pragma once

#include "api/answers.hpp"

#include <unordered_map>

namespace rankdbg::wire {

struct Column {
    std::optional<std::string> variable; // absent for the groups of the findings themselves
    Answer common;
    std::vector<std::string> ranks;
    std::vector<std::string> values;
};
BOOST_DESCRIBE_STRUCT(Column, (), (variable, common, ranks, values))

// How many of the groups a summary still shows.
constexpr std::size_t shownInSummary = 20;
// The group that ends a summary. `range` is the lowest and the highest of the values, if they are numbers.
Group<Answer> restOfSummary(RankSet ranks, std::size_t values,
                            const std::optional<std::pair<std::string, std::string>>& range);

class ValueMerger {
public:
    void add(const RankSet& ranks, Answer answer);
    void add(Answers groups);
    void add(Column column);

    // Leaves the answers that have no value for take().
    std::vector<Column> takeColumns();
    // Beyond `most` values it gives the telling ones and one group for all the others.
    Answers take(std::optional<std::size_t> most = {});

private:
    using Values = std::unordered_map<std::string, std::vector<RankSet::Range>>;

    Merger<Answer> others_;
    std::map<Answer, Values> values_;
};

} // namespace rankdbg::wire
