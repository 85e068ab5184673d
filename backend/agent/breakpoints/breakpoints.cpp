#include "agent/breakpoints/breakpoints.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::agent {

bool Breakpoints::Entry::armedFor(Rank rank) const {
    return spec.enabled && spec.ranks.contains(rank) && !retired.contains(rank);
}

std::span<const Placement> Breakpoints::Entry::placements(Rank rank) const {
    return sites ? std::span(sites->of(rank)) : std::span<const Placement>();
}

Breakpoints::Entry* Breakpoints::find(BreakpointOwner owner) const {
    const auto found = entries_.find(owner);
    return found == entries_.end() ? nullptr : found->second.get();
}

void Breakpoints::changed(const mi::Breakpoint& breakpoint) {
    for (const auto& [owner, entry] : entries_) {
        if (entry->sites && entry->sites->changed(breakpoint)) {
            return;
        }
    }
}

const Breakpoints::Spec* Breakpoints::spec(BreakpointOwner owner) const {
    const auto* entry = find(owner);
    return entry != nullptr ? &entry->spec : nullptr;
}

bool Breakpoints::hasOnlyFixedHooks() const {
    return std::ranges::all_of(entries_, [](const auto& entry) {
        const auto& sites = entry.second->sites;
        return (std::holds_alternative<CrashHook>(entry.first) ||
                std::holds_alternative<MainEntry>(entry.first)) &&
               !(sites && sites->hasShifted());
    });
}

Task<> Breakpoints::restore(std::set<mi::BreakpointNumber> present) {
    for (const auto& [owner, entry] : std::map(entries_)) {
        if (entry->sites) {
            co_await entry->sites->restore(present);
        }
    }
}

Task<Result<std::optional<Error>>> Breakpoints::set(BreakpointOwner owner, Spec spec) {
    const auto change = beginChange();
    const bool isNew = !entries_.contains(owner);
    const auto entry = isNew ? entries_[owner] = std::make_shared<Entry>() : entries_[owner];
    if (entry->spec.condition != spec.condition) { // the ranks that it could never stop may stop now
        entry->retired.clear();
    }
    entry->spec = std::move(spec);
    if (isNew && hasPlace(entry->spec.kind)) {
        const bool throws = entry->spec.kind == BreakpointKind::Throw;
        const bool users = !throws && (std::holds_alternative<BreakpointId>(owner) ||
                                       std::holds_alternative<UntilId>(owner));
        entry->sites = std::make_shared<BreakpointSites>(
            gdb_, processes_, throws ? "-qualified __cxa_throw" : entry->spec.location, users);
        if (beforeInsert) {
            co_await beforeInsert();
        }
        if (const auto inserted = co_await entry->sites->insert(); !inserted) {
            entries_.erase(owner);
            co_return fail(inserted.error());
        }
    }
    co_await sync(owner);
    co_return entry->sites ? entry->sites->whyPending() : std::nullopt;
}

Task<> Breakpoints::sync(BreakpointOwner owner) {
    if (const auto* entry = find(owner); entry != nullptr && entry->sites) {
        RankSet armed;
        for (const auto& [inferior, process] : processes_) {
            armed |= entry->armedFor(process.rank) ? RankSet(process.rank) : RankSet();
        }
        co_await entry->sites->armFor(armed);
    }
}

void Breakpoints::remove(BreakpointOwner owner) {
    beforeChange();
    if (const auto removed = entries_.extract(owner); removed && removed.mapped()->sites) {
        removed.mapped()->sites->remove();
    }
}

void Breakpoints::retire(BreakpointOwner owner, Rank rank) {
    if (auto* entry = find(owner)) {
        beforeChange();
        entry->retired.insert(rank);
        if (std::holds_alternative<UntilId>(owner) &&
            static_cast<int>(entry->retired.size()) == entry->spec.ranks.size()) {
            remove(owner); // an `until` that all its ranks have finished
        } else {
            sync(owner);
        }
    }
}

std::map<BreakpointOwner, Breakpoints::Spec> Breakpoints::armedAt(Rank rank, mi::Address address) const {
    std::map<BreakpointOwner, Spec> armed;
    for (const auto& [owner, entry] : entries_) {
        // GDB 10 gives only 32 bits of an address in a library that is too new for it, as a container's libc
        // can be.
        const auto here = [&](const Placement& placement) {
            return placement.at.address == address ||
                   (!placement.at.place.line && placement.at.address == static_cast<std::uint32_t>(address));
        };
        if (entry->armedFor(rank) && !entry->passingAgain.contains(rank) &&
            std::ranges::any_of(entry->placements(rank), here)) {
            armed.emplace(owner, entry->spec);
        }
    }
    return armed;
}

std::map<BreakpointId, Breakpoints::Spec> Breakpoints::armedOfKind(Rank rank, BreakpointKind kind) const {
    std::map<BreakpointId, Spec> armed;
    for (const auto& [owner, entry] : entries_) {
        if (const auto* id = std::get_if<BreakpointId>(&owner);
            id != nullptr && entry->spec.kind == kind && entry->armedFor(rank)) {
            armed.emplace(*id, entry->spec);
        }
    }
    return armed;
}

void Breakpoints::noteHalt(const mi::Halt& halt, Rank rank) {
    for (const auto& [owner, entry] : entries_) {
        entry->passingAgain.erase(rank);
        for (const auto& placement : entry->placements(rank)) {
            if (placement.onceAfter == halt.at.address) {
                entry->expected.emplace(halt.thread, placement.at.address);
            }
        }
    }
}

void Breakpoints::prepareToClassify(const mi::Halt& halt, Rank rank) {
    for (const auto& [owner, entry] : entries_) {
        const bool once = std::ranges::any_of(entry->placements(rank), [&](const Placement& placement) {
            return placement.onceAfter && placement.at.address == halt.at.address;
        });
        entry->passingAgain.erase(rank);
        if (once && entry->expected.erase({halt.thread, halt.at.address}) == 0) {
            entry->passingAgain.insert(rank);
        }
    }
}

std::optional<std::int64_t> Breakpoints::hit(BreakpointOwner owner, Rank rank) {
    auto* entry = find(owner);
    if (entry == nullptr || !entry->armedFor(rank)) {
        return std::nullopt; // changed while its condition was tested
    }
    auto& tally = entry->tallies[rank];
    return tally.count(1) ? std::optional(tally.hits) : std::nullopt;
}

std::vector<mi::CodePoint> Breakpoints::sites(BreakpointOwner owner, Rank rank) const {
    std::vector<mi::CodePoint> points;
    if (const auto* entry = find(owner)) {
        for (const auto& placement : entry->placements(rank)) {
            points.push_back(placement.at);
        }
    }
    return points;
}

std::optional<std::string> Breakpoints::note(BreakpointOwner owner, Rank rank) const {
    if (const auto* entry = find(owner)) {
        for (const auto& placement : entry->placements(rank)) {
            if (placement.note) {
                return placement.note;
            }
        }
    }
    return std::nullopt;
}

Breakpoints::Tally* Breakpoints::tally(BreakpointOwner owner, Rank rank) {
    auto* entry = find(owner);
    return entry != nullptr ? &entry->tallies[rank] : nullptr;
}

Breakpoints::Change Breakpoints::beginChange() {
    beforeChange();
    return change_;
}

bool Breakpoints::hasOnlyUsersAt(Rank rank, mi::Address address) const {
    const auto armed = armedAt(rank, address);
    return !armed.empty() &&
           std::holds_alternative<BreakpointId>(armed.begin()->first); // the user's come last
}

Result<> Breakpoints::requireRoom(Rank rank, mi::Address site, mi::Address end) const {
    for (const auto& [owner, entry] : entries_) {
        for (const auto& placement : entry->placements(rank)) {
            if (placement.onceAfter && (placement.onceAfter == site || placement.at.address == site)) {
                return fail(
                    "A breakpoint there is on a procedure that begins with a loop. Set it on a line.");
            }
        }
        if (entry->sites && entry->sites->hasSiteBetween(rank, site, end)) {
            const auto* id = std::get_if<BreakpointId>(&owner);
            return fail(id != nullptr ? fmt::format("Breakpoint {} follows too closely.", id->value)
                                      : "One of rankdbg's own breakpoints follows too closely.");
        }
    }
    return {};
}

} // namespace rankdbg::agent
