#include "runs/course.hpp"

#include "runs/blocks.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace rankdbg::runs {
namespace {

using Kind = Verdict::Kind;
using Mode = Settings::Mode;

constexpr Range everything{0, INT64_MAX};
constexpr const char* afterFailedWrite = " The job goes on, and the saved run is good up to here.";

// The program may trap on NaNs, and its own flags must stay as they are.
class OwnArithmetic {
public:
    OwnArithmetic() { std::feholdexcept(&programs_); }
    ~OwnArithmetic() { std::fesetenv(&programs_); }
    OwnArithmetic(const OwnArithmetic&) = delete;
    OwnArithmetic& operator=(const OwnArithmetic&) = delete;

private:
    std::fenv_t programs_{};
};

Verdict compareSums(Data data, const Saved& saved, double tolerance) {
    Sums was;
    saved.payload.copy(reinterpret_cast<char*>(&was), sizeof was);
    const auto now = sumsOf(data);
    const double largest = std::fabs(now.sum - was.sum) / std::max(now.magnitudes, was.magnitudes);
    if (tolerance > 0 && largest <= tolerance) {
        return {.kind = Kind::Tolerated, .largest = largest};
    }
    const auto sums =
        was.magnitudes > 0 ? " The sum is " + shortest(now.sum) + ", was " + shortest(was.sum) + '.' : "";
    return {Kind::Differs, "Its " + describeAmount(data.bytes.size(), data.layout) + " differ." + sums +
                               " The saved run was beyond its --save-limit, and cannot tell which."};
}

} // namespace

Course::Course(Settings settings, Who who) : settings_(std::move(settings)), who_(who) {
    if (settings_.mode != Mode::Save) {
        saved_ = filesOf(0);
        comparing_ = saved_ && (savedRanks_ == who_.ranks || (who_.rank == 0 && !who_.traces));
    }
    if (settings_.mode == Mode::Learn && saved_ && savedRanks_ != who_.ranks) {
        comparing_ = false;
        tell("The saved run had " + std::to_string(savedRanks_) +
                 " ranks, so this one can teach it nothing. Use as many.",
             true);
    } else if (settings_.mode != Mode::Compare) {
        const auto fileOf = [&](const char* part) {
            return settings_.fileOf(settings_.passes, who_.home.node, part);
        };
        writer_ = std::make_unique<StreamWriter>(StreamFiles{fileOf(who_.traces ? "traces" : "messages"),
                                                             who_.traces ? "" : fileOf("tail"), who_.rank,
                                                             who_.home.slot});
    }
    if (comparing_) {
        readLessons();
    }
}

std::optional<StreamFiles> Course::filesOf(int pass) {
    const auto entry = readIndex(settings_.indexOf(pass), who_.rank);
    if (!entry) {
        tellDamage(settings_.indexOf(pass));
        return std::nullopt;
    }
    savedRanks_ = pass == 0 ? entry->ranks : savedRanks_;
    const auto fileOf = [&](const char* part) { return settings_.fileOf(pass, entry->home.node, part); };
    return pass == 0 || entry->ranks == savedRanks_
               ? std::optional(StreamFiles{fileOf(who_.traces ? "traces" : "messages"),
                                           who_.traces ? "" : fileOf("tail"), who_.rank, entry->home.slot})
               : std::nullopt;
}

void Course::readLessons() {
    for (int pass = 1; pass < settings_.passes; ++pass) {
        const auto files = filesOf(pass);
        StreamReader stream(files.value_or(StreamFiles()));
        while (const auto lesson = readRecord(stream)) {
            if (lesson->record.act == Act::Parts) {
                partsAfter_ = std::min(partsAfter_, lesson->record.detail);
            }
            for (std::size_t at = 0; at < lesson->payload.size(); at += sizeof(Range)) {
                lesson->payload.copy(reinterpret_cast<char*>(&varies_[lesson->record.key].emplace_back()),
                                     sizeof(Range), at);
            }
        }
        if (stream.damaged()) {
            tellDamage(stream.path());
        }
    }
}

void Course::tell(const std::string& text, bool error) {
    if (told_.insert(text).second) {
        news_.push_back({text, error});
    }
}

void Course::tellDamage(const std::string& path) {
    comparing_ = false;
    tell(path + " is damaged, missing or cut short, so the run is not compared from here on. Save it again, "
                "into an empty folder.",
         true);
}

void Course::write(const Record& record, std::string_view payload) {
    if (!writer_) {
        return;
    }
    writeRecord(*writer_, record, payload);
    if (who_.traces) {
        writer_->flush();
    }
    if (!writer_->failure().empty()) {
        tell(writer_->failure() + afterFailedWrite, true);
    }
}

bool Course::finish() {
    if (!writer_) {
        return true;
    }
    writer_->flush();
    if (!writer_->failure().empty()) {
        tell(writer_->failure() + afterFailedWrite, true);
    }
    return writer_->failure().empty();
}

// What was received is known by its hash alone, since its sender has the data.
void Course::save(Record record, Data data) {
    constexpr std::size_t alwaysKept = 64;
    const bool fits = data.bytes.size() <= alwaysKept ||
                      kept_ + data.bytes.size() <= settings_.limit / static_cast<std::uint64_t>(who_.ranks);
    if (record.act == Act::Input || data.bytes.empty()) {
        write(record, {});
    } else if (fits) {
        record.payload = Payload::Data;
        kept_ += data.bytes.size();
        write(record, data.bytes);
    } else {
        tell("The saved run has reached its --save-limit. Of further data it keeps hashes and sums, so a "
             "comparison cannot name the element there, and a tolerance holds only for the sum.");
        const OwnArithmetic quiet;
        record.payload = Payload::Sums;
        write(record, bytesOf(sumsOf(data)));
    }
}

// Choices lie far from where they are needed, and traces may be set on one run and not the other. So each has
// a reader of its own.
Reference& Course::referenceFor(const Record& record) {
    const bool overall = savedRanks_ != who_.ranks;
    const auto sieve = record.act == Act::Traced ? record.key.channel : record.act == Act::Choice ? 1 : 0;
    const auto passes = [sieve, overall](const Record& one) {
        return sieve > 1    ? one.key.channel == sieve
               : sieve == 1 ? one.act == Act::Choice
               : overall    ? one.act == Act::Overall || one.act == Act::End
                            : one.act != Act::Choice;
    };
    const auto known = references_.find(sieve);
    return known != references_.end()
               ? known->second
               : references_.try_emplace(sieve, saved_.value_or(StreamFiles()), passes).first->second;
}

void Course::noteChoice(const Record& record, std::string_view payload) {
    if (settings_.mode == Mode::Save) {
        write(record, payload);
    }
}

const Saved* Course::savedChoice(const Key& key) {
    return comparing_ && savedRanks_ == who_.ranks ? referenceFor({.act = Act::Choice}).find(key) : nullptr;
}

void Course::takeChoice(const Key& key) {
    referenceFor({.act = Act::Choice}).take(key);
}

Verdict Course::parted(const Record* instead) {
    comparing_ = false;
    if (settings_.mode == Mode::Learn) {
        write({.act = Act::Parts, .detail = steps_}, {});
        tell("The control flow varies by itself, as where a program goes by the clock. Runs will be compared "
             "up to that point.");
        return {};
    }
    return {.kind = Kind::Parted, .instead = instead != nullptr ? std::optional(*instead) : std::nullopt};
}

Verdict Course::missing(const Record& record, Reference& reference) {
    const bool cutOff = reference.exhausted() && !reference.whole() && !who_.traces;
    if (reference.stream().damaged() || (cutOff && !reference.stream().endsInTail())) {
        if (record.act != Act::Input &&
            record.act != Act::Result) { // the steps before the damage still count
            tellDamage(reference.stream().path());
        }
    } else if (cutOff && (record.isStep() || record.act == Act::Overall)) {
        comparing_ = false;
        tell("The saved run did not reach its end: it crashed, was stopped or filled its disk. What comes "
             "after is not compared.");
    } else if (record.isStep()) {
        return parted(reference.first(true));
    } else if (record.act == Act::Overall && savedRanks_ != who_.ranks) {
        return parted(reference.first(false));
    }
    return {};
}

Verdict Course::compareData(const Record& record, Data data, const Saved& saved, const ElementName& nameOf) {
    if (record.size == saved.record.size && record.hash == saved.record.hash) {
        return {Kind::Same};
    }
    const OwnArithmetic quiet;
    const auto known = varies_.find(record.key);
    const auto vary = known != varies_.end() ? known->second : Ranges();
    Ranges lesson = {everything};
    Verdict verdict{Kind::Differs};
    if (record.size == saved.record.size && saved.record.payload == Payload::Data &&
        saved.payload.size() == record.size) {
        const auto found = compareElements(data, saved.payload, settings_.tolerance, vary);
        verdict = {found.count > 0     ? Kind::Differs
                   : found.anyVaries   ? Kind::Varies
                   : found.largest > 0 ? Kind::Tolerated
                                       : Kind::Same,
                   found.count > 0 ? describe(found, data, nameOf) : "", found.largest};
        if (found.count > 0 && settings_.tolerance > 0) {
            verdict.text +=
                " The largest difference is " + rough(found.largest) + " of the largest magnitude.";
        }
        verdict.table = tabulate(found, nameOf);
        lesson = found.ranges;
    } else if (std::ranges::count(vary, everything.to, &Range::to) > 0) {
        verdict = {Kind::Varies};
    } else if (record.size != saved.record.size) {
        verdict = {savedRanks_ != who_.ranks ? Kind::Unknown
                                             : Kind::Differs, // it may have an element for each rank
                   "It has " + describeAmount(record.size, data.layout) + ", and had " +
                       describeAmount(saved.record.size, data.layout) + '.'};
    } else if (saved.record.payload == Payload::Sums) {
        verdict = compareSums(data, saved, settings_.tolerance);
    }
    if (settings_.mode == Mode::Learn && verdict.kind == Kind::Differs) {
        write({.key = record.key, .act = Act::Varies},
              {reinterpret_cast<const char*>(lesson.data()), lesson.size() * sizeof(Range)});
        return {Kind::Varies};
    }
    return verdict;
}

Verdict Course::compare(const Record& record, Data data, const ElementName& nameOf) {
    const bool overall = savedRanks_ != who_.ranks;
    if (overall && record.act != Act::Overall && record.act != Act::End) {
        return {};
    }
    if (record.isStep() && steps_ >= partsAfter_) {
        comparing_ = false;
        tell("From here on the saved run's control flow varied by itself, so the rest is not compared.");
        return {};
    }
    auto& reference = referenceFor(record);
    const auto* saved = reference.find(record.key, record.isStep() && !who_.threads);
    if (saved == nullptr) {
        return missing(record, reference);
    }
    const auto& was = saved->record;
    const auto* skipped = overall ? reference.first(false) : who_.threads ? nullptr : reference.skippedStep();
    if (record.isFence() && skipped != nullptr && skipped != &was) {
        return parted(skipped);
    }
    if ((record.isStep() || overall) &&
        (was.name != record.name || was.peer != record.peer || was.detail != record.detail)) {
        return parted(&was);
    }
    steps_ += record.isStep() ? 1 : 0;
    return compareData(record, data, reference.take(record.key), nameOf);
}

Verdict Course::note(Record record, Data data, const ElementName& nameOf) {
    if (settings_.mode != Mode::Save && !comparing_) {
        return {};
    }
    record.size = data.bytes.size();
    record.hash = hashOf(data.bytes);
    if (settings_.mode == Mode::Save) {
        save(record, data);
        return {};
    }
    return compare(record, data, nameOf);
}

} // namespace rankdbg::runs
