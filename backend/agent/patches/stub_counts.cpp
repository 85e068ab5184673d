#include "agent/patches/stub_counts.hpp"

#include <atomic>

namespace rankdbg::agent {

std::optional<mi::Address> StubCounts::counterOf(BreakpointId id) {
    if (!counters_.contains(id) && counters_.size() == memory_.shared()->passesLeft.size()) {
        return std::nullopt;
    }
    const auto index = counters_.try_emplace(id, Counter{counters_.size()}).first->second.index;
    return memory_.sharedInRank() + offsetof(stubs::Shared, passesLeft) + index * sizeof(std::int64_t);
}

// A tracepoint's expressions and their types never change.
std::uint32_t StubCounts::numberOf(mi::Address site, Layout layout) {
    std::vector<BreakpointId> ids;
    for (const auto& [id, format] : layout) {
        ids.push_back(id);
    }
    const auto [known, fresh] = numbers_.try_emplace({site, ids}, layouts_.size());
    if (fresh) {
        layouts_.push_back(std::move(layout));
    }
    return known->second;
}

// The program can overwrite the ring, so nothing in it is trusted.
void StubCounts::drainRing(stubs::Shared& shared) {
    for (;; ++drained_) {
        auto& pass = shared.ring.at(drained_ % shared.ring.size());
        if (std::atomic_ref(pass.sequence).load(std::memory_order_acquire) != drained_ + 1) {
            break;
        }
        const auto number = pass.layout;
        std::span<const std::uint64_t> words = pass.words;
        for (std::size_t i = 0; number < layouts_.size() && i < layouts_[number].size(); ++i) {
            const auto& [id, format] = layouts_[number][i];
            auto* tally = (pass.held >> i & 1U) != 0 ? breakpoints_.tally(id, rank_) : nullptr;
            if (tally != nullptr && tally->count(1)) {
                traces_.add(id, tally->hits, format, words.first(format.texts.size()));
            }
            words = words.subspan(format.texts.size());
        }
    }
    std::atomic_ref(shared.limit).store(drained_ + shared.ring.size() - stubs::ringSlack);
}

void StubCounts::settle(const std::function<void()>& use) {
    auto* shared = memory_.shared();
    if (shared == nullptr) {
        use();
        return;
    }
    drainRing(*shared);
    for (auto& [id, counter] : counters_) {
        auto* tally = counter.granted > 0 ? breakpoints_.tally(id, rank_) : nullptr;
        if (tally != nullptr) {
            const auto left = std::atomic_ref(shared->passesLeft.at(counter.index)).exchange(0);
            tally->count(counter.granted - std::clamp<std::int64_t>(left, 0, counter.granted));
        }
    }
    use();
    for (auto& [id, counter] : counters_) {
        const auto* tally = breakpoints_.tally(id, rank_);
        counter.granted = tally != nullptr ? tally->ignoresLeft : 0;
        std::atomic_ref(shared->passesLeft.at(counter.index)).store(counter.granted);
    }
}

} // namespace rankdbg::agent
