#include "agent/breakpoints/breakpoint_sites.hpp"

#include <algorithm>

namespace rankdbg::agent {

Task<Result<>> BreakpointSites::addAnchor(std::string location, bool synonym) {
    auto inserted = co_await gdb_.breakpoints.insert(location, processes_.begin()->first);
    if (!inserted) {
        co_return fail(inserted.error());
    }
    if (removed_) {
        gdb_.breakpoints.remove(inserted->number);
    } else {
        anchors_.push_back({std::move(location), std::move(*inserted), synonym});
        place();
    }
    co_return Result<>();
}

std::set<std::string> BreakpointSites::synonyms() const {
    std::set<std::string> names;
    // A function without a line, such as the C library's `step`, is not what a Fortran name means.
    auto sites = anchors_.front().inGdb.sites;
    std::erase_if(sites, [](const mi::BreakpointSite& site) { return !site.at.place.line; });
    for (const auto& [inferior, process] : processes_) {
        if (sites.empty()) {
            names.merge(fortranSynonyms(*process.program, location_, std::nullopt));
        }
        for (const auto& site : sites) {
            if (site.inferior == inferior) {
                names.merge(fortranSynonyms(*process.program, location_, site.at.address));
            }
        }
    }
    return names;
}

Task<Result<>> BreakpointSites::insert() {
    const auto self = shared_from_this();
    const auto inserted = co_await addAnchor(location_, false);
    for (const auto& name : users_ && !anchors_.empty() ? synonyms() : std::set<std::string>()) {
        co_await addAnchor(name, true);
    }
    co_return inserted;
}

void BreakpointSites::remove() {
    removed_ = true;
    for (const auto& anchor : std::exchange(anchors_, {})) {
        gdb_.breakpoints.remove(anchor.inGdb.number);
    }
    place();
    updateStandIns();
}

// A site keeps the place that it got at first: the files of a process that has ended are no longer known.
void BreakpointSites::place() {
    auto before = std::exchange(placed_, {});
    byRank_.clear();
    for (const auto& anchor : anchors_) {
        for (const auto& site : anchor.inGdb.sites) {
            const auto owner = processes_.find(site.inferior);
            const Key key{site.inferior, site.at.address};
            if (owner == processes_.end() || placed_.contains(key)) {
                continue;
            }
            auto& program = *owner->second.program;
            if (before.contains(key)) {
                placed_.insert(before.extract(key));
            } else if (!anchor.synonym || program.isFortranAt(site.at.address)) {
                placed_[key] = users_ ? placeSite(program, site.at, location_) : Placement{site.at};
            } else {
                continue;
            }
            byRank_[owner->second.rank].push_back(placed_[key]);
        }
    }
}

bool BreakpointSites::changed(const mi::Breakpoint& breakpoint) {
    const auto anchor = std::ranges::find_if(
        anchors_, [&](const Anchor& one) { return one.inGdb.number == breakpoint.number; });
    if (anchor == anchors_.end()) {
        return false;
    }
    const auto address = [](const mi::BreakpointSite& site) { return site.at.address; };
    const bool shifted = !std::ranges::equal(anchor->inGdb.sites, breakpoint.sites, {}, address, address);
    anchor->inGdb.sites = breakpoint.sites;
    if (shifted) { // at once: the process runs on, and only the anchor's own site will hold it up
        if (!std::exchange(anchor->shifting, true)) {
            gdb_.breakpoints.makePlain(breakpoint.number); // in case it was switched off through a lone site
        }
        place();
        updateStandIns();
    }
    switchSites();
    return true;
}

Task<> BreakpointSites::restore(std::set<mi::BreakpointNumber> present) {
    const auto self = shared_from_this();
    std::erase_if(standIns_, [&](const auto& one) { return one.second && !present.contains(*one.second); });
    for (const auto& [key, number] : standIns_) {
        if (number) {
            gdb_.breakpoints.makePlain(*number);
        }
    }
    for (const auto& anchor : std::vector(anchors_)) {
        if (present.contains(anchor.inGdb.number)) {
            gdb_.breakpoints.makePlain(anchor.inGdb.number);
        } else {
            std::erase_if(anchors_,
                          [&](const Anchor& one) { return one.inGdb.number == anchor.inGdb.number; });
            co_await addAnchor(anchor.location, anchor.synonym);
        }
    }
    co_await armFor(armed_);
}

std::optional<Error> BreakpointSites::whyPending() const {
    return placed_.empty() && !anchors_.empty() ? anchors_.front().inGdb.whyPending : std::nullopt;
}

const std::vector<Placement>& BreakpointSites::of(Rank rank) const {
    static const std::vector<Placement> none;
    const auto found = byRank_.find(rank);
    return found == byRank_.end() ? none : found->second;
}

bool BreakpointSites::hasSiteBetween(Rank rank, mi::Address after, mi::Address before) const {
    const auto between = [&](const auto& site) {
        return after < site.at.address && site.at.address < before;
    };
    const auto own = [&](const mi::BreakpointSite& site) {
        return between(site) && processes_.contains(site.inferior) &&
               processes_.at(site.inferior).rank == rank;
    };
    return std::ranges::any_of(of(rank), between) || std::ranges::any_of(anchors_, [&](const Anchor& one) {
               return std::ranges::any_of(one.inGdb.sites, own);
           });
}

bool BreakpointSites::hasShifted() const {
    return std::ranges::any_of(anchors_, &Anchor::shifting);
}

bool BreakpointSites::isArmed(mi::InferiorId inferior) const {
    const auto owner = processes_.find(inferior);
    return owner != processes_.end() && armed_.contains(owner->second.rank);
}

Task<> BreakpointSites::armFor(RankSet ranks) {
    const auto self = shared_from_this();
    armed_ = std::move(ranks);
    co_await updateStandIns();
    auto switched = awaitingSwitch_.emplace_back().task();
    switchSites();
    co_await switched;
}

Task<> BreakpointSites::updateStandIns() {
    std::set<Key> wanted;
    for (const auto& [site, placement] : placed_) {
        if (isArmed(site.first) && placement.at.address != site.second) {
            wanted.emplace(site.first, placement.at.address);
        }
    }
    std::erase_if(standIns_, [&](const auto& one) {
        if (!wanted.contains(one.first) && one.second) {
            gdb_.breakpoints.remove(*one.second);
        }
        return !wanted.contains(one.first);
    });
    std::vector<Task<>> adding;
    for (const auto& key : wanted) {
        if (standIns_.try_emplace(key).second) {
            adding.push_back(addStandIn(key));
        }
    }
    for (auto& added : adding) {
        co_await added;
    }
}

Task<> BreakpointSites::addStandIn(Key key) {
    const auto self = shared_from_this();
    const auto inserted = co_await gdb_.breakpoints.insertAt(key.first, key.second);
    const auto own = standIns_.find(key);
    if (inserted && own != standIns_.end() && !own->second) {
        own->second = *inserted;
    } else if (inserted) { // no longer wanted
        gdb_.breakpoints.remove(*inserted);
    } else { // GDB's own site is better than none
        standIns_.erase(key);
        for (auto& [site, placement] : placed_) {
            if (site.first == key.first && placement.at.address == key.second) {
                placement.at.address = site.second;
                placement.onceAfter.reset();
                placement.note = "It may stop before this line runs, since GDB cannot move it there: " +
                                 inserted.error().message;
            }
        }
        place();
        switchSites();
    }
}

std::vector<int> BreakpointSites::sitesToSwitch(const Anchor& anchor, bool on) const {
    std::vector<int> indices;
    for (const auto& site : anchor.inGdb.sites) {
        const auto placed = placed_.find({site.inferior, site.at.address});
        // GDB switches a lone site's whole breakpoint, and with it the sites that a library may bring.
        const bool needed =
            placed != placed_.end() && (placed->second.at.address == site.at.address ||
                                        placed->second.onceAfter || anchor.inGdb.sites.size() == 1);
        const bool wanted =
            anchor.shifting || !processes_.contains(site.inferior) || (needed && isArmed(site.inferior));
        if (wanted == on && site.enabled != on) {
            indices.push_back(site.index);
        }
    }
    return indices;
}

// Sites are switched off only for speed, and by number. A library that brings or takes a site renumbers the
// others, even under a command of ours. So this reads them back, and once they shift they all stay on.
Task<> BreakpointSites::switchSites() {
    const auto self = shared_from_this();
    if (std::exchange(switching_, true)) {
        co_return;
    }
    const auto unsettled = [this](const Anchor& one) {
        return !sitesToSwitch(one, true).empty() || !sitesToSwitch(one, false).empty();
    };
    // A GDB that will not switch a site must not keep us here.
    for (auto rounds = 50 * anchors_.size(); rounds > 0; --rounds) {
        const auto anchor = std::ranges::find_if(anchors_, unsettled);
        if (anchor == anchors_.end()) {
            break;
        }
        const auto number = anchor->inGdb.number;
        for (const bool on : {true, false}) {
            if (auto indices = sitesToSwitch(*anchor, on); !indices.empty()) {
                gdb_.breakpoints.enableSites(number, std::move(indices), on);
            }
        }
        const auto now = co_await gdb_.breakpoints.read(number);
        if (!now) {
            break;
        }
        changed(*now);
    }
    switching_ = false;
    for (const auto& switched : std::exchange(awaitingSwitch_, {})) {
        switched.resolve();
    }
}

} // namespace rankdbg::agent
