#include "session/checks/finding_list.hpp"

#include "base/durations.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"
#include "rank_abi/saved_runs.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

constexpr std::size_t mostFindings = 1000;

std::string keyOfPlace(const Place& place) {
    return fmt::format("{}:{}:{}\n", place.path.value_or(""), place.line.value_or(0),
                       place.function.value_or(""));
}

// Findings that differ only in their numbers are one. The checks of MPI have many rules of one kind.
std::string keyOfFinding(const event::Finding& finding) {
    const auto* kind = std::ranges::find(check::kinds, finding.kind, &check::KindSpec::name);
    auto key = kind - check::kinds.begin() < static_cast<int>(check::Kind::HeapOverflow) ? finding.text : "";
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
    auto related = finding.related;
    related.resize(2);
    const auto text = replaced(finding.text, "{who}", related[0].ranks.describe());
    return replaced(replaced(text, "{at}", whereIs(related[0].place)), "{at2}", whereIs(related[1].place));
}

// A rank's latest elements replace its earlier ones.
void addElements(const event::Finding& news, event::Finding& finding) {
    constexpr std::size_t most = 256;
    if (news.elements) {
        auto& all = finding.elements ? *finding.elements : finding.elements.emplace();
        std::erase_if(all, [&](const ElementPair& pair) { return news.ranks.contains(Rank{pair.rank}); });
        all.insert(all.end(), news.elements->begin(), news.elements->end());
        std::ranges::stable_sort(all, {}, &ElementPair::rank);
        all.resize(std::min(all.size(), most));
    }
}

void sumLeaks(const std::map<Rank, HeapLine>& leaks, event::Finding& finding) {
    HeapLine sum;
    for (const auto& [rank, leak] : leaks) {
        sum = {.bytes = sum.bytes + leak.bytes, .blocks = sum.blocks + leak.blocks};
    }
    const auto& [worst, most] =
        *std::ranges::max_element(leaks, {}, [](const auto& entry) { return entry.second.bytes; });
    finding.count = sum.blocks;
    finding.bytes = sum.bytes;
    finding.text = most.bytes * std::ssize(leaks) == sum.bytes
                       ? leakAt(most, finding.ranks).text
                       : fmt::format("{} That is over these ranks, and rank {} has most, {}.",
                                     leakAt(sum, finding.ranks).text, worst.value, formatBytes(most.bytes));
}

} // namespace

void FindingList::explainRelease(event::Finding& finding) const {
    const auto own =
        std::ranges::find_if(deadlock_, [&](const auto& row) { return row.ranks.intersects(finding.ranks); });
    if (own == deadlock_.end() || !own->value.waitsFor) {
        return;
    }
    const auto peers = *own->value.waitsFor;
    const auto others = peers - finding.ranks;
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

void FindingList::addNews(const event::Finding& news) {
    const bool failure = news.kind == runs::failureKind;
    failed_ = failed_ || failure;
    if (!failure && !news.kind.empty()) {
        emit_(event::Notice{Severity::Info, news.text});
    } else if (std::ranges::count(limits_, news.text) == 0) {
        limits_.push_back(news.text);
        emit_(failure ? event::Notice{Severity::Error, news.text}
                      : event::Notice{Severity::Info, "A limit of the checks: " + news.text});
    }
}

void FindingList::add(event::Finding finding) {
    if (finding.severity != Severity::Info && entries_.size() == mostFindings &&
        !byKey_.contains(keyOfFinding(finding))) {
        finding = {.severity = Severity::Info, .text = "Only the first 1,000 different findings are listed."};
    }
    if (finding.severity == Severity::Info) {
        addNews(finding);
        return;
    }
    const auto [known, isNew] = byKey_.try_emplace(keyOfFinding(finding), entries_.size());
    if (finding.kind == "unsafe-send" ||
        (finding.kind == "unreceived" && finding.text.find("{who}") == std::string::npos)) {
        explainRelease(finding);
    }
    if (isNew) {
        finding.number = static_cast<int>(entries_.size()) + 1;
        entries_.push_back({finding, finding, finding.ranks});
    } else {
        Entry& entry = entries_[known->second];
        addElements(finding, entry.finding);
        if (finding.text == entry.first.text) {
            entry.sameText |= finding.ranks;
        } else if (std::exchange(entry.published, false)) { // a later stop, as with new operands
            entry.first = finding;
            entry.finding.text = finding.text;
            entry.sameText = finding.ranks;
        } else if (finding.ranks != entry.first.ranks) {
            entry.sameText -= finding.ranks - entry.first.ranks;
        }
        entry.finding.ranks |= finding.ranks;
        entry.finding.count += finding.count;
        for (std::size_t index = 0; index < std::min(finding.related.size(), entry.finding.related.size());
             ++index) {
            auto& related = entry.finding.related[index];
            related.ranks |=
                related.place == finding.related[index].place ? finding.related[index].ranks : RankSet();
        }
    }
    if (Entry& entry = entries_[known->second]; finding.is(check::Kind::Leak)) {
        for (const Rank rank : finding.ranks.list()) {
            entry.leaks[rank] = {.bytes = finding.bytes.value_or(0) / finding.ranks.size(),
                                 .blocks = finding.count / finding.ranks.size()};
        }
    }
    // Other ranks get a moment to add the same warning.
    if (finding.severity == Severity::Warning && !timer_.active()) {
        timer_.start(durations::gatherWarnings, [this] { publishWarnings(); });
    }
}

event::Finding FindingList::shown(const Entry& entry) {
    auto finding = entry.finding;
    finding.text = entry.sameText != finding.ranks
                       ? fmt::format("On {}: {}", entry.first.ranks.describe(), withBlanksFilled(entry.first))
                       : withBlanksFilled(finding);
    if (!entry.leaks.empty()) {
        sumLeaks(entry.leaks, finding);
    }
    finding.suppress = suppressionFor(finding);
    return finding;
}

void FindingList::publish(Severity severity) {
    for (Entry& entry : entries_) {
        if (entry.finding.severity == severity &&
            std::exchange(entry.told, entry.finding.ranks) != entry.finding.ranks) {
            entry.published = true;
            emit_(shown(entry));
        }
    }
}

void FindingList::publishWarnings() {
    timer_.cancel();
    publish(Severity::Warning);
}

void FindingList::showAgain(const std::vector<event::Finding>& findings) {
    for (const auto& finding : findings) {
        add(finding);
        if (const auto known = byKey_.find(keyOfFinding(finding)); known != byKey_.end()) {
            entries_[known->second].told = {};
        }
    }
    publishWarnings();
}

bool FindingList::explains(const event::Finding& finding, const RankSet& ranks, const Stop& stop) {
    return stop.reason == StopReason::Check && finding.severity == Severity::Error &&
           finding.kind == stop.cause && finding.place.line == stop.place.line &&
           finding.ranks.intersects(ranks);
}

void FindingList::publish(Groups<Stop>& stops) {
    Merger<Stop> explained;
    for (auto& [ranks, stop] : stops) {
        for (auto entry = entries_.rbegin(); !ranks.empty() && entry != entries_.rend(); ++entry) {
            if (explains(entry->finding, ranks, stop)) {
                auto noted = stop;
                noted.note = shown(*entry).text;
                explained.add(ranks & entry->finding.ranks, noted);
                ranks -= entry->finding.ranks;
                entry->told = {}; // a rank may stop at one finding again
            }
        }
        explained.add(ranks, stop);
    }
    stops = explained.take();
    publishWarnings();
    publish(Severity::Error);
}

void FindingList::clear() {
    timer_.cancel();
    entries_.clear();
    byKey_.clear();
    limits_.clear();
    failed_ = false;
    deadlock_.clear();
}

std::vector<event::Finding> FindingList::all() const {
    std::vector<event::Finding> findings(entries_.size());
    std::ranges::transform(entries_, findings.begin(), shown);
    return findings;
}

bool FindingList::anyError() const {
    return failed_ || std::ranges::any_of(entries_, [](const Entry& entry) {
               return entry.finding.severity == Severity::Error;
           });
}

} // namespace rankdbg::session
