// What --check-memory knows of a rank's heap, and the user's changes to the checks.

#include "agent/checks/leak_search.hpp"
#include "agent/queries/queries.hpp"

namespace rankdbg::agent {

Task<Result<HeapUse>> answer(AskedRank asked, command::ShowHeap /*query*/) {
    return onFiber<HeapUse>(
        [&rank = asked.rank] { return rank.checks().heap().use(*rank.checks().memory(rank.thread())); });
}

Task<Result<ValueText>> answer(AskedRank asked, command::DescribeBlock query) {
    const wire::query::Evaluate evaluation{.expression = query.expression,
                                           .want = wire::query::Want::Address};
    const auto address = co_await answer(asked, evaluation);
    if (!address) {
        co_return address;
    }
    auto& checks = asked.rank.checks();
    const std::function<ValueText()> work = [&] {
        return ValueText{checks.heap().describeBlock(*checks.memory(asked.rank.thread()),
                                                     std::strtoull(address->value.c_str(), nullptr, 16))};
    };
    co_return co_await onFiber(work);
}

Task<Result<HeapUse>> answer(AskedRank asked, command::FindLeaks /*query*/) {
    return onFiber<HeapUse>([&rank = asked.rank] {
        obtain(rank.selection()); // it fails unless the rank is stopped
        const auto memory = rank.checks().memory(rank.thread());
        std::vector<ThreadRoots> threads;
        for (const auto thread : rank.threads().all()) {
            const auto stack = obtain(rank.stacks().of(thread));
            threads.push_back(rootsOfThread(
                {{rank.gdb(), rank.libraries(), rank.threads()}, rank.program(), memory, thread, *stack},
                rank.threadAtLineStart() == thread));
        }
        auto leaks = findLeaks(rank.checks().heap(), *memory, rank.pid(), threads);
        std::erase_if(leaks.lines, [&](const HeapLine& line) {
            return rank.checks().isSuppressed(leakAt(line, RankSet(rank.rank())));
        });
        for (const auto& line : leaks.lines) {
            leaks.bytes += line.bytes;
            leaks.blocks += line.blocks;
        }
        return leaks;
    });
}

Task<Result<Done>> answer(AskedRank asked, wire::query::SetSuppressions query) {
    asked.rank.checks().suppress(std::move(query.suppressions));
    co_return Done();
}

} // namespace rankdbg::agent
