#include "session/data/borrowing.hpp"

#include "base/text.hpp"
#include "syntax/analysis.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

using wire::query::Evaluate;

// Each rank's answer is the packed value that it borrows, or why it has none.
Task<Answers> fetch(NodeLinks& nodes, RankSet ranks, syntax::Borrowing borrowing,
                    std::optional<io::Duration> limit) {
    const Evaluate whose{.expression = borrowing.rank};
    const auto numbers = (co_await askToEvaluate(nodes, ranks, whose, limit, {})).groups;
    const auto ownerIn = [](const Answer& number) {
        return parseInt(number.value.value_or("")).value_or(-1);
    };
    RankSet owners;
    for (const auto& [borrowers, number] : numbers) {
        owners |= ownerIn(number) >= 0 ? RankSet(Rank{ownerIn(number)}) : RankSet();
    }
    const Evaluate what{.expression = borrowing.expression, .want = wire::query::Want::Packed};
    const auto values = (co_await askToEvaluate(nodes, owners, what, limit, {})).groups;
    Answers lent;
    for (const auto& [borrowers, number] : numbers) {
        const Rank owner{ownerIn(number)};
        const auto found = std::ranges::find_if(
            values, [&](const auto& group) { return owner.value >= 0 && group.ranks.contains(owner); });
        auto answer = number.error ? number
                      : found != values.end()
                          ? found->value
                          : Answer::failure(fmt::format("@ names rank {}, which is not being debugged.",
                                                        number.value.value_or("")));
        if (answer.error && found != values.end()) {
            answer.error = fmt::format("On rank {}: {}", owner.value, *answer.error);
        }
        lent.push_back({borrowers, std::move(answer)});
    }
    co_return lent;
}

} // namespace

Task<wire::Findings> askToEvaluate(NodeLinks& nodes, RankSet ranks, Evaluate query,
                                   std::optional<io::Duration> limit, std::optional<std::size_t> mostValues) {
    const auto borrowings = syntax::borrowingsIn(query.expression);
    if (borrowings.empty()) {
        const wire::Query plain = query;
        co_return co_await nodes.ask(ranks, plain, limit, mostValues);
    }
    // Ranks that borrow the same are asked together, so that no node is sent what only others need.
    wire::FindingsMerger merger;
    std::vector<std::pair<RankSet, Evaluate>> parties = {{ranks, query}};
    for (const auto& borrowing : borrowings) {
        const auto lent = co_await fetch(nodes, ranks, borrowing, limit);
        for (const auto& [party, asked] : std::exchange(parties, {})) {
            for (const auto& [borrowers, answer] : lent) {
                if (const auto both = party & borrowers; !both.empty() && answer.value) {
                    parties.emplace_back(both, asked)
                        .second.borrowed.push_back({static_cast<int>(borrowing.begin), both, *answer.value});
                } else if (!both.empty()) {
                    merger.add(both, answer);
                }
            }
        }
    }
    std::vector<Task<wire::Findings>> asking;
    asking.reserve(parties.size());
    for (const auto& [party, asked] : parties) {
        asking.push_back(nodes.ask(party, asked, limit));
    }
    for (auto& findings : asking) {
        merger.add(co_await findings);
    }
    co_return merger.take(mostValues);
}

} // namespace rankdbg::session
