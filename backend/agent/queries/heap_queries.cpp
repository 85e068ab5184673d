// What --check-memory knows of a rank's heap, and the user's changes to the checks.

#include "agent/checks/leak_search.hpp"
#include "agent/queries/queries.hpp"

namespace rankdbg::agent {

Task<Result<HeapUse>> answer(AskedRank asked, command::ShowHeap /*query*/) {
    return onFiber<HeapUse>(
        [&rank = asked.rank] { return rank.heap().use(*rank.findings().memory(rank.thread())); });
}

Task<Result<ValueText>> answer(AskedRank asked, command::DescribeBlock query) {
    const wire::query::Evaluate evaluation{.expression = query.expression,
                                           .want = wire::query::Want::Address};
    const auto address = co_await answer(asked, evaluation);
    if (!address) {
        co_return address;
    }
    const std::function<ValueText()> work = [&] {
        return ValueText{asked.rank.heap().describeBlock(*asked.rank.findings().memory(asked.rank.thread()),
                                                         std::strtoull(address->value.c_str(), nullptr, 16))};
    };
    co_return co_await onFiber(work);
}

Task<Result<HeapUse>> answer(AskedRank asked, command::FindLeaks /*query*/) {
    return onFiber<HeapUse>([&rank = asked.rank] {
        obtain(rank.selection()); // it fails unless the rank is stopped
        const auto memory = rank.findings().memory(rank.thread());
        std::vector<ThreadRoots> threads;
        for (const auto thread : rank.threads().all()) {
            const auto stack = obtain(rank.stacks().of(thread));
            threads.push_back(rootsOfThread(rank.findings().inspection(thread, *stack),
                                            rank.threadAtLineStart() == thread));
        }
        auto leaks = findLeaks(rank.heap(), *memory, rank.pid(), threads);
        std::erase_if(leaks.lines, [&](const HeapLine& line) {
            return rank.findings().isSuppressed(leakAt(line, RankSet(rank.rank())));
        });
        for (const auto& line : leaks.lines) {
            leaks.bytes += line.bytes;
            leaks.blocks += line.blocks;
        }
        return leaks;
    });
}

Task<Result<Done>> answer(AskedRank asked, wire::query::SetSuppressions query) {
    asked.rank.findings().suppress(std::move(query.suppressions));
    co_return Done();
}

} // namespace rankdbg::agent
