#include "checks/run/story.hpp"

#include "checks/lasting.hpp"
#include "checks/run/growth.hpp"

#include <algorithm>
#include <cctype>

namespace rankdbg::check {
namespace {

using runs::Act;
using Outcome = runs::Verdict::Kind;

struct Story {
    std::uint64_t messages = 0;
    std::int64_t compared = 0;
    std::int64_t different = 0;
    std::int64_t varying = 0;
    std::int64_t uncompared = 0;
    const Site* agreed = nullptr;
    const Site* letThrough = nullptr; // its own first difference
    const Site* cameIn = nullptr;     // the first input that differed
    bool cameInVarying = false;
    bool hasWindow = false;
    bool disordered = false;
    std::set<const Site*> told;
    Growth growth;
};
Lasting<Story> story;

std::string nth(std::uint64_t number) {
    const auto last = number / 10 % 10 == 1 ? 0 : number % 10;
    return runs::withCommas(number) + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

// "a send to rank 3, tag 4" or "MPI_Bcast with the root 0".
std::string describeRecord(const runs::Record& record, const Context* comm = nullptr) {
    std::string name(record.nameText());
    const auto* within = comm != nullptr && comm->handle != library.world ? " of its communicator" : "";
    const auto peer = record.peer < 0 ? std::string("any rank") : format("rank %d%s", record.peer, within);
    if (name == "send" || name == "receive") {
        return (name == "send" ? "a send to " : "a receive from ") + peer +
               (record.tag == -1 ? ", any tag" : format(", tag %d", ownTag(record.tag)));
    }
    if (!name.empty()) {
        name.front() = static_cast<char>(std::toupper(name.front()));
    }
    if (record.tag == 'W' || record.tag == 'F') {
        return "MPI_" + name + (record.tag == 'W' ? " to " + peer : "") +
               (record.detail >= 0 ? format(" at %ld", record.detail) : "");
    }
    const auto op = static_cast<std::size_t>(record.detail);
    return "MPI_" + name + (op < opNames.size() ? format(" of %s", opNames[op]) : "") +
           (record.peer >= 0 ? format(" with the root %d", record.peer) : "");
}

// It names the places {at} and {at2}, in the order of `related`.
std::string originOfDifference(std::vector<Related>& related) {
    const auto place = [&](const char* role, const Site* site) {
        related.push_back({role, site->key});
        return std::string(related.size() == 1 ? "{at}" : "{at2}");
    };
    std::string text;
    if (course->savedRanks() != library.worldSize) {
        text =
            format(" The saved run had %ld ranks, so only such results are compared.", course->savedRanks());
    } else if (story->cameIn != nullptr) {
        text = story->cameInVarying
                   ? " It may have come from another rank: data that vary by themselves were first received"
               : course->hasTolerance() ? " It may have come from another rank, within the tolerance or past "
                                          "an ignored site: data that differ were first received"
                                        : " It may have come from another rank, past an ignored site: data "
                                          "that differ were first received";
        text += place("received", story->cameIn) + '.';
    } else {
        text = story->hasWindow
                   ? " All its messages were the same, but the difference may have come in through a window."
                   : " All that it had received was the same.";
    }
    if (story->disordered) {
        text += " This run has not followed the saved order of messages, which may be the cause.";
    }
    if (story->letThrough != nullptr && related.empty()) {
        text += " An earlier difference was let through" + place("ignored", story->letThrough) + '.';
    }
    return text + (story->agreed != nullptr ? " It last agreed" + place("agreed", story->agreed) + '.' : "");
}

// A rank stops once at each site.
void reportDifference(const Call& call, const std::string& what, const std::string& how,
                      std::string_view table = {}) {
    if (story->told.insert(call.site).second) {
        std::vector<Related> related;
        auto text = (story->letThrough == nullptr ? "First difference, " : "Another difference, ") + what +
                    ". " + how + originOfDifference(related);
        related.resize(2);
        report({.kind = Kind::Divergence,
                .error = true,
                .site = call.site,
                .first = related[0],
                .second = related[1],
                .table = table},
               [&] { return text; });
    }
    story->letThrough = story->letThrough != nullptr ? story->letThrough : call.site;
    ++story->different;
}

runs::Verdict verdictOn(const Call& call, const runs::Record& record, const Pieces& pieces,
                        std::size_t size = SIZE_MAX) {
    if (runMode != runs::Settings::Mode::Save && !course->isComparing()) {
        return {};
    }
    auto data = dataOf(pieces, *call.site);
    if (!data) {
        noteLimit("Buffers that the processor cannot read, such as a GPU's, are not compared.");
        ++story->uncompared;
        data.emplace();
    }
    data->bytes = data->bytes.substr(0, size);
    auto verdict = course->note(record, *data, [&](std::int64_t number) {
        return runs::withCommas(static_cast<std::uint64_t>(number + (call.fortran ? 1 : 0)));
    });
    tellNews();
    if (record.act != Act::Input && verdict.kind != Outcome::Unknown && !data->bytes.empty()) {
        ++story->compared;
        story->varying += verdict.kind == Outcome::Varies ? 1 : 0;
        story->growth.add(verdict.largest);
    }
    if (verdict.kind == Outcome::Parted) {
        const auto did = verdict.instead ? "made " + describeRecord(*verdict.instead) : "made no such call";
        story->told.erase(call.site);
        reportDifference(
            call, "in the control flow",
            format("Here it makes %s, where the saved run %s. Nothing more is compared on this rank.",
                   describeRecord(record).c_str(), did.c_str()));
    } else if (record.act != Act::Input &&
               (verdict.kind == Outcome::Same || verdict.kind == Outcome::Tolerated) &&
               !data->bytes.empty()) {
        story->agreed = call.site;
    }
    return verdict;
}

void noteInput(const Call& call, Outcome outcome) {
    if (story->cameIn == nullptr && outcome != Outcome::Same && outcome != Outcome::Unknown) {
        story->cameIn = call.site;
        story->cameInVarying = outcome == Outcome::Varies;
    }
}

} // namespace

Likeness tellStep(const Call& call, const runs::Record& record, const Pieces& pieces, const Context* comm) {
    story->messages += pieces.empty() ? 0 : 1;
    const auto verdict = verdictOn(call, record, pieces);
    if (verdict.kind == Outcome::Differs) {
        reportDifference(call,
                         format("in its %s message (%s)", nth(story->messages).c_str(),
                                describeRecord(record, comm).c_str()),
                         verdict.text, verdict.table);
    }
    return verdict.kind == Outcome::Same        ? Likeness::Same
           : verdict.kind == Outcome::Tolerated ? Likeness::Tolerated
           : verdict.kind == Outcome::Unknown   ? Likeness::Unknown
                                                : Likeness::Different;
}

void tellInput(const Call& call, const runs::Record& record, const Pieces& pieces, std::size_t size) {
    noteInput(call, verdictOn(call, record, pieces, size).kind);
}

void tellResult(const Call& call, const runs::Record& record, const Pieces& pieces, Likeness inputs,
                bool ofAll) {
    const auto verdict = verdictOn(call, record, pieces);
    const bool otherCount = course->savedRanks() != library.worldSize;
    if (verdict.kind != Outcome::Differs || (inputs > Likeness::Tolerated && !otherCount)) {
        noteInput(call, verdict.kind);
        return;
    }
    const auto* blame =
        otherCount ? ""
        : !ofAll
            ? " This rank's input agreed. If the others' did too, the library has summed in another order."
        : inputs == Likeness::Same
            ? " Every rank's input was the same, so the MPI library has summed in another order. --tolerance "
              "allows that."
            : " Every rank's input was within the tolerance, but their differences add up to more.";
    reportDifference(call,
                     format("in the result of its %s reduction on this communicator (%s)",
                            nth(record.key.ordinal + 1).c_str(), describeRecord(record).c_str()),
                     verdict.text + blame, verdict.table);
}

void noteWindow() {
    story->hasWindow = true;
}

void noteDisorder(const char* why) {
    if (runMode != runs::Settings::Mode::Save && course->isComparing() &&
        !std::exchange(story->disordered, true)) {
        noteLimit(why);
    }
}

void tellNews() {
    for (const auto& news : course->takeNews()) {
        news.error ? noteNews(Kind::Divergence, news.text, true) : noteLimit(news.text);
    }
}

void tellSummary() {
    using Mode = runs::Settings::Mode;
    const bool otherCount = runMode == Mode::Compare && course->savedRanks() != library.worldSize;
    const bool stopped = runMode != Mode::Save && !course->isComparing() && (ownRank == 0 || !otherCount);
    std::array<std::int64_t, 6> counts = {static_cast<std::int64_t>(story->messages),
                                          story->compared,
                                          story->different,
                                          story->varying,
                                          story->uncompared,
                                          stopped ? 1 : 0};
    combineOverRanks(counts, Op::Sum, library.world);
    const auto growth = story->growth.ofAllRanks();
    const auto [messages, compared, different, varying, uncompared, partial] = counts;
    const auto number = [](std::int64_t count) {
        return runs::withCommas(static_cast<std::uint64_t>(count));
    };
    const auto things =
        number(compared) + (otherCount ? " results of reductions over all ranks" : " messages and results");
    auto text =
        runMode == Mode::Save    ? "The run is saved, with " + number(messages) + " messages."
        : runMode == Mode::Learn ? "Learnt that " + number(varying) + " of " + things + " vary by themselves."
        : different > 0
            ? number(different) + " of " + things + " differed from the saved run's, and were let through."
            : "No difference from the saved run in " + things + '.';
    if (runMode == Mode::Compare && varying > 0) {
        text += " In " + number(varying) + " of them, elements that vary by themselves were left out.";
    }
    if (uncompared > 0 || partial > 0) {
        text += partial > 0 ? " That is only a part of the run."
                            : " " + number(uncompared) + " could not be read.";
    }
    if (ownRank == 0) {
        noteNews(Kind::Divergence, text + (runMode == Mode::Compare ? growth : ""));
    }
}

} // namespace rankdbg::check
