// Merges values, of which every rank may have its own. So that many cost little, they are kept, and sent, as
// bare strings under the fields that they have in common.
#pragma once

#include "api/answers.hpp"

#include <unordered_map>

namespace rankdbg::wire {

struct Column {
    std::optional<std::string> variable; // absent for the groups of the findings themselves
    ValueText common;
    std::vector<std::string> ranks;
    std::vector<std::string> values;
};
BOOST_DESCRIBE_STRUCT(Column, (), (variable, common, ranks, values))

// How many of the groups a summary still shows.
constexpr std::size_t shownInSummary = 20;
// The group that ends a summary. `range` is the lowest and the highest of the values, if they are numbers.
Group<Result<ValueText>> restOfSummary(RankSet ranks, std::size_t values,
                                       const std::optional<std::pair<std::string, std::string>>& range);

class ValueMerger {
public:
    void add(const RankSet& ranks, Result<ValueText> answer);
    void add(Answers<ValueText> groups);
    void add(Column column);

    // Leaves the errors for take().
    std::vector<Column> takeColumns();
    // Beyond `most` values it gives the telling ones and one group for all the others.
    Answers<ValueText> take(std::optional<std::size_t> most = {});

private:
    using Values = std::unordered_map<std::string, std::vector<RankSet::Range>>;

    Merger<Result<ValueText>> errors_;
    std::map<ValueText, Values> values_;
};

} // namespace rankdbg::wire
