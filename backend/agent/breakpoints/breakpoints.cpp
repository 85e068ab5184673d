#include "agent/breakpoints/breakpoints.hpp"

#include <algorithm>

namespace rankdbg::agent {

bool Breakpoints::Entry::armedFor(Rank rank) const {
    return spec.enabled && spec.ranks.contains(rank) && !retired.contains(rank);
}

std::span<const Placement> Breakpoints::Entry::placements(Rank rank) const {
    return sites ? std::span(sites->of(rank)) : std::span<const Placement>();
}

Breakpoints::Entry* Breakpoints::find(BreakpointId id) const {
    const auto found = entries_.find(id);
    return found == entries_.end() ? nullptr : found->second.get();
}

void Breakpoints::changed(const mi::Breakpoint& breakpoint) {
    for (const auto& [id, entry] : entries_) {
        if (entry->sites && entry->sites->changed(breakpoint)) {
            return;
        }
    }
}

const Breakpoints::Spec* Breakpoints::spec(BreakpointId id) const {
    const auto* entry = find(id);
    return entry != nullptr ? &entry->spec : nullptr;
}

Task<> Breakpoints::restore(std::set<mi::BreakpointNumber> present) {
    for (const auto& [id, entry] : std::map(entries_)) {
        if (entry->sites) {
            co_await entry->sites->restore(present);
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
        const bool throws = entry->spec.kind == BreakpointKind::Throw;
        const bool users = !throws && (id.value > 0 || id <= firstUntilBreakpoint);
        entry->sites = std::make_shared<BreakpointSites>(
            gdb_, processes_, throws ? "-qualified __cxa_throw" : entry->spec.location, users);
        if (const auto inserted = co_await entry->sites->insert(); !inserted) {
            entries_.erase(id);
            co_return fail(inserted.error());
        }
    }
    co_await sync(id);
    co_return entry->sites ? entry->sites->whyPending() : "";
}

Task<> Breakpoints::sync(BreakpointId id) {
    if (const auto* entry = find(id); entry != nullptr && entry->sites) {
        RankSet armed;
        for (const auto& [inferior, process] : processes_) {
            armed |= entry->armedFor(process.rank) ? RankSet(process.rank) : RankSet();
        }
        co_await entry->sites->armFor(armed);
    }
}

void Breakpoints::remove(BreakpointId id) {
    if (const auto removed = entries_.extract(id); removed && removed.mapped()->sites) {
        removed.mapped()->sites->remove();
    }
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
        const auto here = [&](const Placement& placement) { return placement.at.address == address; };
        if (entry->armedFor(rank) && !entry->passingAgain.contains(rank) &&
            std::ranges::any_of(entry->placements(rank), here)) {
            armed.push_back(entry->spec);
        }
    }
    return armed;
}

void Breakpoints::noteHalt(const mi::Halt& halt, Rank rank) {
    for (const auto& [id, entry] : entries_) {
        entry->passingAgain.erase(rank);
        for (const auto& placement : entry->placements(rank)) {
            if (placement.onceAfter == halt.at.address) {
                entry->expected.emplace(halt.thread, placement.at.address);
            }
        }
    }
}

void Breakpoints::prepareToClassify(const mi::Halt& halt, Rank rank) {
    for (const auto& [id, entry] : entries_) {
        const bool once = std::ranges::any_of(entry->placements(rank), [&](const Placement& placement) {
            return placement.onceAfter && placement.at.address == halt.at.address;
        });
        entry->passingAgain.erase(rank);
        if (once && entry->expected.erase({halt.thread, halt.at.address}) == 0) {
            entry->passingAgain.insert(rank);
        }
    }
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
    if (const auto* entry = find(id)) {
        for (const auto& placement : entry->placements(rank)) {
            points.push_back(placement.at);
        }
    }
    return points;
}

std::optional<std::string> Breakpoints::note(BreakpointId id, Rank rank) const {
    if (const auto* entry = find(id)) {
        for (const auto& placement : entry->placements(rank)) {
            if (placement.note) {
                return placement.note;
            }
        }
    }
    return std::nullopt;
}

int Breakpoints::hits(BreakpointId id, Rank rank) const {
    const auto* entry = find(id);
    return entry != nullptr && entry->hits.contains(rank) ? entry->hits.at(rank) : 0;
}

} // namespace rankdbg::agent
