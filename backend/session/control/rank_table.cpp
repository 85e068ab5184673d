#include "session/control/rank_table.hpp"

namespace rankdbg::session {
namespace {

using enum RankState;
constexpr std::array everyState = {Starting, Running, Stopped, Exited, Detached, Lost};

bool legal(RankState from, RankState to) {
    switch (to) {
    case Starting:
        return false;
    case Running:
        return from == Stopped;
    default: // from one stop to another too: a `gdb` command can move a rank
        return from == Starting || from == Running || from == Stopped;
    }
}

template <class T>
void assign(Groups<T>& groups, const RankSet& ranks, const T& value) {
    removeRanks(groups, ranks);
    if (const auto same = std::ranges::find(groups, value, &Group<T>::value); same != groups.end()) {
        same->ranks |= ranks;
    } else if (!ranks.empty()) {
        groups.push_back({ranks, value});
    }
}

} // namespace

void RankTable::reset(const RankSet& ranks, int worldSize) {
    *this = {};
    all_ = states_[static_cast<std::size_t>(Starting)] = ranks;
    worldSize_ = worldSize;
}

RankSet RankTable::move(const RankSet& ranks, RankState to) {
    RankSet moved;
    for (const auto from : everyState) {
        if (const auto leaving = legal(from, to) ? ranks & in(from) : RankSet(); !leaving.empty()) {
            states_.at(static_cast<std::size_t>(from)) -= leaving;
            moved |= leaving;
        }
    }
    states_.at(static_cast<std::size_t>(to)) |= moved;
    return moved;
}

RankSet RankTable::stop(const RankSet& ranks, const Stop& stop) {
    auto moved = move(ranks, Stopped);
    assign(stops_, moved, stop);
    return moved;
}

RankSet RankTable::exit(const RankSet& ranks, const Exit& exit) {
    auto moved = move(ranks, Exited);
    assign(exits_, moved, exit);
    return moved;
}

RankSet RankTable::lose(const RankSet& ranks, const Label& reason) {
    auto moved = move(ranks, Lost);
    assign(losses_, moved, reason);
    return moved;
}

Groups<RankStatus> RankTable::status(const RankSet& ranks) const {
    Merger<RankStatus> merger;
    for (const auto state : {Starting, Running, Detached, Lost}) {
        merger.add(ranks & in(state), {.state = state});
    }
    for (const auto& [those, stop] : stops_) {
        merger.add(those & ranks & in(Stopped), statusOf(stop));
    }
    for (const auto& [those, exit] : exits_) {
        merger.add(those & ranks, {.state = Exited, .code = exit.code, .signal = exit.signal});
    }
    return merger.take();
}

Groups<Error> RankTable::explainNotStopped(const RankSet& ranks) const {
    Merger<Error> merger;
    merger.add(ranks & in(Starting), {"The rank is not attached yet.", ErrorKind::NotStarted});
    merger.add(ranks & in(Running),
               {"The rank is running. Use `interrupt` or `wait` first.", ErrorKind::Running});
    merger.add(ranks & in(Exited), {"The rank has exited.", ErrorKind::Exited});
    merger.add(ranks & in(Detached), {"The rank is detached.", ErrorKind::Detached});
    merger.add(ranks & in(Lost), {"The rank is lost.", ErrorKind::Lost});
    return merger.take();
}

Groups<Failure> RankTable::failures() const {
    RankSet endedWell;
    for (const auto& [those, exit] : exits_) {
        endedWell |= exit.clean() ? those : RankSet();
    }
    Merger<Failure> merger;
    RankSet explained;
    for (const auto& [those, stop] : stops_) {
        if (stop.failure()) {
            explained |= those;
            merger.add(those - endedWell - in(Running), {.reason = stop.reason,
                                                         .place = stop.place,
                                                         .code = stop.code,
                                                         .signal = stop.signal,
                                                         .cause = stop.cause});
        }
    }
    for (const auto& [those, exit] : exits_) {
        // After one rank has failed, the launcher ends the others with these.
        const bool tornDown = !explained.empty() && (exit.signal == "SIGTERM" || exit.signal == "SIGKILL");
        if (!exit.clean() && !tornDown) {
            merger.add(those - explained, {.state = Exited, .code = exit.code, .signal = exit.signal});
        }
    }
    merger.add(in(Lost)-explained, {.state = Lost});
    return merger.take();
}

bool RankTable::crashed() const {
    const auto atCrash = [this](const Group<Stop>& group) {
        return group.value.failure() && group.ranks.intersects(in(Stopped));
    };
    return !in(Lost).empty() || std::ranges::any_of(stops_, atCrash) ||
           std::ranges::any_of(exits_, [](const Group<Exit>& group) { return !group.value.clean(); });
}

} // namespace rankdbg::session
