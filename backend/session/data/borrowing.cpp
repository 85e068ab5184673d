#include "session/data/borrowing.hpp"

#include "base/text.hpp"
#include "syntax/analysis.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

using wire::query::Evaluate;

// Each rank's answer is the packed value that it borrows, or why it has none.
Task<Answers<ValueText>> fetch(NodeLinks& nodes, RankSet ranks, syntax::Borrowing borrowing,
                               AskOptions options) {
    const Evaluate whose{.expression = borrowing.rank};
    const auto numbers = (co_await askToEvaluate(nodes, ranks, whose, options)).groups;
    const auto ownerIn = [](const Result<ValueText>& number) {
        const int owner = number ? parseInt(number->value).value_or(-1) : -1;
        return owner >= 0 ? RankSet(Rank{owner}) : RankSet();
    };
    RankSet owners;
    for (const auto& [borrowers, number] : numbers) {
        owners |= ownerIn(number);
    }
    const Evaluate what{.expression = borrowing.expression, .want = wire::query::Want::Packed};
    const auto values = (co_await askToEvaluate(nodes, owners, what, options)).groups;
    auto lent = numbers;
    for (auto& [borrowers, answer] : lent) {
        const auto owner = ownerIn(answer);
        const auto found =
            std::ranges::find_if(values, [&](const auto& group) { return group.ranks.intersects(owner); });
        if (found != values.end()) {
            answer = found->value.map_error([&](const Error& error) {
                return Error{fmt::format("On rank {}: {}", owner.toString(), error.message), error.kind};
            });
        } else if (answer) {
            answer = fail(ErrorKind::NotFound,
                          fmt::format("@ names rank {}, which is not being debugged.", answer->value));
        }
    }
    co_return lent;
}

} // namespace

Task<wire::Findings<ValueText>> askToEvaluate(NodeLinks& nodes, RankSet ranks, wire::query::Evaluate query,
                                              AskOptions options) {
    const auto borrowings = syntax::borrowingsIn(query.expression);
    if (borrowings.empty()) {
        co_return co_await nodes.ask(ranks, query, options);
    }
    const auto mostValues = std::exchange(options.mostValues, std::nullopt);
    // Ranks that borrow the same are asked together, so that no node is sent what only others need.
    wire::FindingsMerger<ValueText> merger;
    std::vector<std::pair<RankSet, Evaluate>> parties = {{ranks, query}};
    for (const auto& borrowing : borrowings) {
        const auto lent = co_await fetch(nodes, ranks, borrowing, options);
        for (const auto& [party, asked] : std::exchange(parties, {})) {
            for (const auto& [borrowers, answer] : lent) {
                if (const auto both = party & borrowers; !both.empty() && answer) {
                    parties.emplace_back(both, asked)
                        .second.borrowed.push_back({static_cast<int>(borrowing.begin), both, answer->value});
                } else {
                    merger.add(both, answer);
                }
            }
        }
    }
    std::vector<Task<wire::Findings<ValueText>>> asking;
    asking.reserve(parties.size());
    for (const auto& [party, asked] : parties) {
        asking.push_back(nodes.ask(party, asked, options));
    }
    for (auto& findings : asking) {
        merger.add(co_await findings);
    }
    co_return merger.take(mostValues);
}

} // namespace rankdbg::session
