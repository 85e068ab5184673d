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

// GDB gives the symbol here, or in C++ the name with its parameters.
std::string nameAsInStacks(const std::string& symbol) {
    if (const auto at = symbol.find("_MOD_"); at != std::string::npos && symbol.starts_with("__")) {
        return symbol.substr(2, at - 2) + "::" + symbol.substr(at + 5);
    }
    auto name = symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
    int depth = 0;
    for (auto at = name.rfind(')'); at != std::string::npos && at > 0; --at) {
        depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
        if (depth == 0) {
            return name.substr(0, at);
        }
    }
    return name;
}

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
    if (place.function) {
        place.function = nameAsInStacks(*place.function);
    }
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

} // namespace rankdbg::agent
