#include "session/control/silent_halts.hpp"

namespace rankdbg::session {

void SilentHalts::begin(const RankSet& ranks) {
    looking_ = true;
    asked_ |= ranks;
}

void SilentHalts::intercept(Groups<Stop>& stops) {
    for (auto& [ranks, stop] : stops) {
        const auto ours = stop.reason == StopReason::Interrupt && !stop.note ? ranks & asked_ : RankSet();
        asked_ -= ranks;
        ranks -= ours;
        if (!ours.empty()) {
            halted_.push_back({ours, stop});
        }
    }
    std::erase_if(stops, [](const auto& group) { return group.ranks.empty(); });
}

RankSet SilentHalts::takeFinished() {
    return looking_ ? RankSet() : ranksOf(std::exchange(halted_, {}));
}

Groups<Stop> SilentHalts::handOver(const RankSet& ranks) {
    asked_ -= ranks;
    auto stops = onlyRanks(halted_, ranks);
    removeRanks(halted_, ranks);
    return stops;
}

} // namespace rankdbg::session
