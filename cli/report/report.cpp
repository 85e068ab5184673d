#include "cli/report/report.hpp"
#include "session/control/rank_table.hpp"

namespace rankdbg::cli::report {

const Moment* Report::mainSnapshot() const {
    const Moment* best = nullptr;
    for (const auto& moment : snapshots) {
        if (best == nullptr || moment.snapshot.occasion >= best->snapshot.occasion) {
            best = &moment;
        }
    }
    return best;
}

const SourceText* Report::source(const std::optional<std::string>& path) const {
    const auto found = std::ranges::find(sources, path.value_or(""), &SourceText::path);
    return found == sources.end() ? nullptr : &*found;
}

std::optional<SourceText> Report::excerpt(const Place& place, int around) const {
    const auto* whole = source(place.path);
    if (whole == nullptr || place.line < 1 || place.line > std::ssize(whole->lines)) {
        return std::nullopt;
    }
    const int first = std::max(1, *place.line - around);
    const auto last = std::min<std::ptrdiff_t>(*place.line + around, std::ssize(whole->lines));
    return SourceText{.path = whole->path,
                      .firstLine = first,
                      .lines = {whole->lines.begin() + first - 1, whole->lines.begin() + last},
                      .line = place.line,
                      .changed = whole->changed};
}

Groups<RankStatus> statesOf(const Snapshot& snapshot) {
    auto others = snapshot.status;
    removeRanks(others, ranksOf(snapshot.stops));
    Merger<RankStatus> merger;
    merger.add(std::move(others));
    for (const auto& [ranks, stop] : snapshot.stops) {
        merger.add(ranks, session::statusOf(stop));
    }
    return merger.take();
}

} // namespace rankdbg::cli::report
