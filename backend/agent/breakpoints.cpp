#include "agent/breakpoints.hpp"

#include "agent/first_statement.hpp"
#include "agent/stack.hpp"
#include "model/text.hpp"

#include <fmt/core.h>
#include <span>

namespace rankdbg::agent {
namespace {

// A line that the user chose stays, unless it is the procedure's heading.
bool namesLine(std::string_view location) {
    return parseInt(location.substr(location.rfind(':') + 1)).has_value();
}

} // namespace

bool Breakpoints::Entry::armedFor(Rank rank) const {
    return spec.enabled && spec.ranks.contains(rank) && !retired.contains(rank);
}

Breakpoints::Entry* Breakpoints::find(BreakpointId id) const {
    const auto found = entries_.find(id);
    return found == entries_.end() ? nullptr : found->second.get();
}

void Breakpoints::changed(const mi::Breakpoint& breakpoint) {
    for (const auto& [id, entry] : entries_) {
        for (auto& [heading, body] : entry->bodies) {
            if (body && body->number == breakpoint.number) {
                body->sites = breakpoint.sites;
            }
        }
        if (entry->inGdb && entry->inGdb->number == breakpoint.number) {
            const auto address = [](const mi::BreakpointSite& site) { return site.at.address; };
            entry->shifting = entry->shifting || !std::ranges::equal(entry->inGdb->sites, breakpoint.sites,
                                                                     {}, address, address);
            entry->inGdb->sites = breakpoint.sites;
            switchSites(entry);
            return;
        }
    }
}

const Breakpoints::Spec* Breakpoints::spec(BreakpointId id) const {
    const auto* entry = find(id);
    return entry != nullptr ? &entry->spec : nullptr;
}

Task<Result<mi::Breakpoint>> Breakpoints::insert(Spec spec) {
    const auto location = spec.kind == BreakpointKind::Throw ? "-qualified __cxa_throw" : spec.location;
    const auto inserted = co_await gdb_.insertBreakpoint(location);
    const bool users = spec.id.value > 0 || spec.id <= firstUntilBreakpoint;
    if (!inserted || inserted->sites.empty() || !users || !isFortran(inserted->sites.front().at.place) ||
        location.starts_with('*')) {
        co_return inserted;
    }
    const auto site = inserted->sites.front();
    const auto samePlace = [&](const mi::BreakpointSite& other) { return other.at.place == site.at.place; };
    // By thread: after a command for a whole process, GDB 13 looks up the next thread's symbols in that one.
    const auto threads = co_await gdb_.threadsOf(site.inferior);
    if (!threads || threads->empty()) {
        co_return inserted;
    }
    const auto line =
        co_await firstStatementAfter(gdb_, threads->begin()->second, site.at, namesLine(location));
    if (!line || !std::ranges::all_of(inserted->sites, samePlace)) {
        co_return inserted;
    }
    const auto moved = co_await gdb_.insertBreakpoint(fmt::format("'{}':{}", *site.at.place.path, *line));
    const bool better = moved && !moved->sites.empty();
    if (moved) {
        gdb_.deleteBreakpoint(better ? inserted->number : moved->number);
    }
    co_return better ? moved : inserted;
}

Task<bool> Breakpoints::deferToBody(BreakpointId id, mi::Halt halt) {
    const auto entry = entries_.contains(id) ? entries_[id] : nullptr;
    const Place& place = halt.at.place;
    if (!entry || !isFortran(place) || entry->spec.location.starts_with('*')) {
        co_return false;
    }
    if (!entry->bodies.contains(place)) {
        std::optional<mi::Breakpoint> body;
        if (const auto line = co_await firstStatementAfter(gdb_, halt.thread, halt.at, true)) {
            const auto inserted = co_await gdb_.insertBreakpoint(fmt::format("'{}':{}", *place.path, *line));
            body = inserted ? std::optional(*inserted) : std::nullopt;
        }
        // Meanwhile another rank may have done the same, or the user deleted it.
        if (body && (body->sites.empty() || entry->bodies.contains(place) || find(id) != entry.get())) {
            gdb_.deleteBreakpoint(std::exchange(body, std::nullopt)->number);
        }
        entry->bodies.emplace(place, body);
    }
    co_return entry->bodies[place].has_value();
}

Task<> Breakpoints::restore(std::set<mi::BreakpointNumber> present) {
    for (const auto& [id, entry] : std::map(entries_)) {
        if (!entry->inGdb) {
            continue;
        }
        std::erase_if(entry->bodies, [&](const auto& body) {
            return body.second && !present.contains(body.second->number);
        });
        for (const auto& [heading, body] : entry->bodies) {
            if (body) {
                gdb_.makePlain(body->number);
            }
        }
        if (present.contains(entry->inGdb->number)) {
            gdb_.makePlain(entry->inGdb->number);
        } else if (const auto again = co_await insert(entry->spec)) {
            entry->inGdb = *again;
            co_await sync(id);
        }
    }
}

Task<Result<std::string>> Breakpoints::set(Spec spec) {
    const auto id = spec.id;
    const bool isNew = !entries_.contains(id);
    const auto entry = isNew ? entries_[id] = std::make_shared<Entry>() : entries_[id];
    if (entry->spec.condition != spec.condition) { // the ranks that it could never stop may stop now
        entry->retired.clear();
    }
    entry->spec = std::move(spec);
    if (isNew && hasPlace(entry->spec.kind)) {
        auto inserted = co_await insert(entry->spec);
        if (!inserted) {
            entries_.erase(id);
            co_return fail(inserted.error());
        }
        entry->inGdb = std::move(*inserted);
        if (find(id) != entry.get()) { // removed meanwhile
            gdb_.deleteBreakpoint(entry->inGdb->number);
        }
    }
    co_await sync(id);
    co_return entry->inGdb ? entry->inGdb->whyPending : "";
}

void Breakpoints::remove(BreakpointId id) {
    if (const auto* entry = find(id); entry != nullptr && entry->inGdb) {
        gdb_.deleteBreakpoint(entry->inGdb->number);
        for (const auto& [heading, body] : entry->bodies) {
            if (body) {
                gdb_.deleteBreakpoint(body->number);
            }
        }
    }
    entries_.erase(id);
}

void Breakpoints::ignore(BreakpointId id, Rank rank, int count) {
    if (auto* entry = find(id)) {
        entry->ignore[rank] = count;
    }
}

void Breakpoints::retire(BreakpointId id, Rank rank) {
    if (auto* entry = find(id)) {
        entry->retired.insert(rank);
        if (id <= firstUntilBreakpoint &&
            static_cast<int>(entry->retired.size()) == entry->spec.ranks.size()) {
            remove(id); // an `until` that all its ranks have finished
        } else {
            sync(id);
        }
    }
}

std::vector<Breakpoints::Spec> Breakpoints::armedAt(Rank rank, mi::Address address) const {
    std::vector<Spec> armed;
    for (const auto& [id, entry] : entries_) {
        if (!entry->armedFor(rank)) {
            continue;
        }
        const auto points = sites(id, rank);
        if (std::ranges::find(points, address, &mi::CodePoint::address) != points.end()) {
            armed.push_back(entry->spec);
        }
    }
    return armed;
}

bool Breakpoints::hit(BreakpointId id, Rank rank) {
    auto* entry = find(id);
    if (entry == nullptr || !entry->armedFor(rank)) {
        return false; // changed while its condition was tested
    }
    ++entry->hits[rank];
    if (auto& left = entry->ignore[rank]; left > 0) {
        --left;
        return false;
    }
    if (entry->spec.temporary) {
        retire(id, rank);
    }
    return true;
}

std::vector<mi::CodePoint> Breakpoints::sites(BreakpointId id, Rank rank) const {
    std::vector<mi::CodePoint> points;
    const auto take = [&](const std::optional<mi::Breakpoint>& breakpoint) {
        for (const auto& site :
             breakpoint ? std::span(breakpoint->sites) : std::span<const mi::BreakpointSite>()) {
            if (const auto owner = ranks_.find(site.inferior);
                owner != ranks_.end() && owner->second == rank) {
                points.push_back(site.at);
            }
        }
    };
    if (const auto* entry = find(id)) {
        for (const auto& [heading, body] : entry->bodies) {
            take(body);
        }
        take(entry->inGdb);
    }
    return points;
}

int Breakpoints::hits(BreakpointId id, Rank rank) const {
    const auto* entry = find(id);
    return entry != nullptr && entry->hits.contains(rank) ? entry->hits.at(rank) : 0;
}

std::vector<int> Breakpoints::sitesToSwitch(const Entry& entry, bool on) const {
    std::vector<int> indices;
    for (const auto& site : entry.inGdb ? entry.inGdb->sites : std::vector<mi::BreakpointSite>()) {
        const auto owner = ranks_.find(site.inferior);
        const bool wanted = entry.shifting || owner == ranks_.end() || entry.armedFor(owner->second);
        if (wanted == on && site.enabled != on) {
            indices.push_back(site.index);
        }
    }
    return indices;
}

Task<> Breakpoints::sync(BreakpointId id) {
    const Promise<> synced;
    if (const auto found = entries_.find(id); found != entries_.end()) {
        found->second->awaitingSync.push_back(synced);
        switchSites(found->second);
    } else {
        synced.resolve();
    }
    return synced.task();
}

// Sites are switched off only for speed, and by number. A library that brings or takes a site renumbers the
// others, even under a command of ours. So this reads them back, and once they shift they all stay on.
Task<> Breakpoints::switchSites(std::shared_ptr<Entry> entry) {
    if (std::exchange(entry->syncing, true)) {
        co_return;
    }
    constexpr int mostRounds = 50; // a GDB that will not switch a site must not keep us here
    for (int round = 0; round < mostRounds && entry->inGdb; ++round) {
        const auto number = entry->inGdb->number;
        bool settled = true;
        for (const bool on : {true, false}) {
            if (auto indices = sitesToSwitch(*entry, on); !indices.empty()) {
                gdb_.enableSites(number, std::move(indices), on);
                settled = false;
            }
        }
        if (settled) {
            break;
        }
        auto now = co_await gdb_.readBreakpoint(number);
        if (!now) {
            break;
        }
        entry->inGdb->sites = std::move(now->sites);
    }
    entry->syncing = false;
    for (const auto& synced : std::exchange(entry->awaitingSync, {})) {
        synced.resolve();
    }
}

} // namespace rankdbg::agent
