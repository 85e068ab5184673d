#include "session/checks/finding_list.hpp"

#include "base/durations.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

constexpr std::size_t mostFindings = 1000;

std::string keyOfPlace(const Place& place) {
    return fmt::format("{}:{}:{}\n", place.path.value_or(""), place.line.value_or(0),
                       place.function.value_or(""));
}

// Findings that differ only in their numbers are one.
std::string keyOfFinding(const event::Finding& finding) {
    auto key = finding.text;
    std::erase_if(key, isDigit);
    key += finding.kind + nameOf(finding.severity) + keyOfPlace(finding.place);
    for (const auto& other : finding.related) {
        key += other.role == "waits" ? "" : other.role + keyOfPlace(other.place);
    }
    return key;
}

std::string whereIs(const Place& place) {
    return place.file && place.line                ? fmt::format(" at {}:{}", *place.file, *place.line)
           : place.function.value_or("??") != "??" ? " in " + *place.function
           : place.library                         ? " in " + *place.library
                                                   : "";
}

std::string withBlanksFilled(const event::Finding& finding) {
    const auto other = finding.related.empty() ? RelatedPlace() : finding.related.front();
    return replaced(replaced(finding.text, "{who}", other.ranks.describe()), "{at}", whereIs(other.place));
}

} // namespace

void FindingList::explainRelease(event::Finding& finding) const {
    const auto own =
        std::ranges::find_if(deadlock_, [&](const auto& row) { return row.ranks.intersects(finding.ranks); });
    if (own == deadlock_.end() || !own->value.waitsFor) {
        return;
    }
    const auto peers = *own->value.waitsFor;
    // A rank that sends to itself waits for nobody else.
    const auto others = peers == finding.ranks ? peers : peers - finding.ranks;
    const auto other =
        std::ranges::find_if(deadlock_, [&](const auto& row) { return row.ranks.intersects(others); });
    if (other != deadlock_.end() && other->value.call) {
        finding.related.push_back({"waits", other->ranks & others, other->value.place});
        const auto& arguments = other->value.arguments;
        finding.text += fmt::format(" Meanwhile the other side is in {}{}{}.", *other->value.call,
                                    arguments && !arguments->empty() ? '(' + *arguments + ')' : "",
                                    whereIs(other->value.place));
    }
}

void FindingList::add(event::Finding finding) {
    if (finding.severity != Severity::Info && entries_.size() == mostFindings &&
        !byKey_.contains(keyOfFinding(finding))) {
        finding = {.severity = Severity::Info, .text = "Only the first 1,000 different findings are listed."};
    }
    if (finding.severity == Severity::Info) {
        if (std::ranges::count(limits_, finding.text) == 0) {
            emit_(event::Notice{Severity::Info,
                                "A limit of the checks: " + limits_.emplace_back(finding.text)});
        }
        return;
    }
    const auto [known, isNew] = byKey_.try_emplace(keyOfFinding(finding), entries_.size());
    if (finding.kind == "unsafe-send" ||
        (finding.kind == "unreceived" && finding.text.find("{who}") == std::string::npos)) {
        explainRelease(finding);
    }
    if (isNew) {
        finding.number = static_cast<int>(entries_.size()) + 1;
        entries_.push_back({finding, finding});
    } else {
        Entry& entry = entries_[known->second];
        entry.textsDiffer = entry.textsDiffer || (finding.text != entry.first.text &&
                                                  !entry.finding.ranks.intersects(finding.ranks));
        entry.finding.ranks |= finding.ranks;
        entry.finding.count += finding.count;
        for (std::size_t index = 0; index < std::min(finding.related.size(), entry.finding.related.size());
             ++index) {
            auto& related = entry.finding.related[index];
            related.ranks |=
                related.place == finding.related[index].place ? finding.related[index].ranks : RankSet();
        }
    }
    // Other ranks get a moment to add the same warning.
    if (finding.severity == Severity::Warning && !timer_.active()) {
        timer_.start(durations::gatherWarnings, [this] { publishWarnings(); });
    }
}

event::Finding FindingList::shown(const Entry& entry) {
    auto finding = entry.finding;
    finding.text = entry.textsDiffer
                       ? fmt::format("On {}: {}", entry.first.ranks.describe(), withBlanksFilled(entry.first))
                       : withBlanksFilled(finding);
    finding.suppress = suppressionFor(finding);
    return finding;
}

void FindingList::publish(Severity severity) {
    for (Entry& entry : entries_) {
        if (entry.finding.severity == severity &&
            std::exchange(entry.told, entry.finding.ranks) != entry.finding.ranks) {
            emit_(shown(entry));
        }
    }
}

void FindingList::publishWarnings() {
    timer_.cancel();
    publish(Severity::Warning);
}

void FindingList::publish(Groups<Stop>& stops) {
    publishWarnings();
    publish(Severity::Error);
    Merger<Stop> explained;
    for (auto& [ranks, stop] : stops) {
        for (auto entry = entries_.rbegin(); stop.reason == StopReason::Check && entry != entries_.rend();
             ++entry) {
            const auto& finding = entry->finding;
            if (finding.severity == Severity::Error && finding.kind == stop.cause &&
                finding.place.line == stop.place.line && finding.ranks.intersects(ranks)) {
                auto noted = stop;
                noted.note = shown(*entry).text;
                explained.add(ranks & finding.ranks, noted);
                ranks -= finding.ranks;
            }
        }
        explained.add(ranks, stop);
    }
    stops = explained.take();
}

void FindingList::clear() {
    timer_.cancel();
    entries_.clear();
    byKey_.clear();
    limits_.clear();
    deadlock_.clear();
}

std::vector<event::Finding> FindingList::all() const {
    std::vector<event::Finding> findings(entries_.size());
    std::ranges::transform(entries_, findings.begin(), shown);
    return findings;
}

bool FindingList::anyError() const {
    return std::ranges::any_of(entries_,
                               [](const Entry& entry) { return entry.finding.severity == Severity::Error; });
}

} // namespace rankdbg::session
