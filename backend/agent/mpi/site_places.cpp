#include "agent/mpi/site_places.hpp"

#include "agent/breakpoints/placement.hpp"
#include "base/text.hpp"

#include <boost/core/demangle.hpp>

namespace rankdbg::agent {
namespace {

// GDB is asked once for each call site on the node. Ranks that want it meanwhile wait for that answer.
struct KnownSite {
    std::optional<Place> place;
    std::vector<Promise<Place>> waiters;
};

} // namespace

Task<Place> placeOfSite(DebuggedRank& rank, std::uint64_t returnAddress) {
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
        if (place.function && place.function->starts_with("_Z")) {
            place.function = boost::core::demangle(place.function->c_str());
        }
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

} // namespace rankdbg::agent
