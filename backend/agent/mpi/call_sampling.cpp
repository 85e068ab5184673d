// One rank's answers about its MPI calls.

#include "agent/breakpoints/placement.hpp"
#include "agent/mpi/own_lines.hpp"
#include "agent/queries/queries.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

// GDB is asked once for each call site on the node. Ranks that want it meanwhile wait for that answer.
struct KnownSite {
    std::optional<Place> place;
    std::vector<Promise<Place>> waiters;
};

Task<Place> placeOf(DebuggedRank& rank, std::uint64_t returnAddress) {
    static std::map<std::pair<std::string, std::uint64_t>, KnownSite> sites;
    const auto location = returnAddress != 0 ? rank.records().locate(returnAddress) : std::nullopt;
    if (!location) {
        co_return Place();
    }
    const auto [entry, isNew] = sites.try_emplace(*location);
    KnownSite& site = entry->second;
    if (site.place) {
        co_return *site.place;
    }
    if (!isNew) {
        auto answer = site.waiters.emplace_back().task();
        co_return co_await answer;
    }
    mi::CodePoint call;
    call.address = returnAddress;
    call.place = co_await rank.gdb().symbols.placeAt(rank.inferior(), returnAddress - 1);
    correctLine(rank.program(), call, true);
    Place place = call.place;
    const auto waiters = std::move(site.waiters);
    if (!place.line) {
        place.library = baseName(location->first);
    }
    if (place.line || place.function) {
        site.place = place;
    } else {
        sites.erase(entry); // its GDB may be gone; another rank's may know
    }
    for (const auto& waiter : waiters) {
        waiter.resolve(place);
    }
    co_return place;
}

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
            place = co_await placeOf(rank, address);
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

} // namespace rankdbg::agent
