// One rank's answers about its MPI calls.

#include "agent/mpi/own_lines.hpp"
#include "agent/mpi/site_places.hpp"
#include "agent/queries/queries.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// Calls on one line share a key, on every node.
mpi::Site keyOf(const Place& place) {
    return std::hash<std::string>()(fmt::format("{}:{}:{}:{}", place.path.value_or(""),
                                                place.line.value_or(0), place.function.value_or(""),
                                                place.library.value_or("")));
}

} // namespace

Task<Result<Findings<wire::answer::CallSample>>> answer(AskedRank asked, wire::query::SampleCalls query) {
    DebuggedRank& rank = asked.rank;
    Findings<wire::answer::CallSample> findings;
    // One that is no longer traced could exit or be replaced unseen.
    if (!rank.records().present() || rank.state() == RankState::Lost || rank.state() == RankState::Detached) {
        co_return findings;
    }
    const auto state = rank.state();
    const bool steady = rank.records().steady();
    const bool onWindows = rank.records().onlyWindowCalls();
    auto sample = rank.records().sample(query.tables);
    sample.rank = rank.rank();
    sample.exited = state == RankState::Exited;
    sample.fault = rank.handledFault();
    sample.stopped = state == RankState::Stopped;
    if (std::ssize(sample.channels) > query.mostChannels) {
        sample.channels = {};
        sample.gap = mpi::Gap::Ungathered;
    }
    if (query.places) {
        std::map<mpi::Site, Place> places;
        mpi::forEachSite(sample, [&](mpi::Site site) { places.try_emplace(site); });
        for (auto& [address, place] : places) {
            place = co_await placeOfSite(rank, address);
        }
        const bool inMpi = sample.stage == mpi::Stage::Running || sample.stage == mpi::Stage::Finalizing;
        if (query.stacks && steady && !sample.exited && inMpi) {
            co_await addGlimpses(rank, sample, places);
        } else if (query.stacks && onWindows && !sample.exited) {
            co_await addLoopGlimpse(rank, sample);
        }
        std::map<mpi::Site, mpi::Site> keys;
        for (auto& [address, place] : places) {
            keys[address] = keyOf(place);
            sample.places.emplace_back(keys[address], std::move(place));
        }
        mpi::forEachSite(sample, [&](mpi::Site& site) { site = keys[site]; });
    }
    findings.groups = asked.answers(wire::answer::CallSample{mpi::pack(sample)});
    co_return findings;
}

Task<Result<Findings<wire::answer::Pulse>>> answer(AskedRank asked, wire::query::FindStalled /*query*/) {
    Findings<wire::answer::Pulse> findings;
    if (auto& records = asked.rank.records(); records.present()) {
        findings.groups = asked.answers(records.pulse());
    }
    co_return findings;
}

Task<Result<Findings<Done>>> answer(AskedRank asked, wire::query::ReleaseHeld query) {
    const auto why =
        query.forsaken.contains(asked.rank.rank()) ? check::Release::Forsaken : check::Release::InCycle;
    Findings<Done> findings;
    if (co_await asked.rank.checks().release(why)) {
        findings.groups = asked.answers(Done());
    }
    co_return findings;
}

Task<Result<GridPlace>> answer(AskedRank asked, command::ReadGrid /*query*/) {
    if (!asked.rank.records().present()) {
        co_return fail(ErrorKind::Unavailable, "Its MPI calls were not recorded, so its grid is unknown.");
    }
    const auto place = asked.rank.records().cartesian();
    if (place.count < 1 || place.count > mpi::Cartesian::mostDimensions) {
        co_return fail(ErrorKind::Unavailable, "It has made no Cartesian communicator.");
    }
    const auto used = [&](const auto& numbers) {
        return std::vector(numbers.begin(), numbers.begin() + place.count);
    };
    co_return GridPlace{used(place.dimensions), used(place.coordinates)};
}

} // namespace rankdbg::agent
