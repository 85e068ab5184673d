// The first thing that a report says: what happened, in a sentence.

#include "cli/report/wording.hpp"

#include "base/text.hpp"
#include "present/format.hpp"
#include "present/format_findings.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

// The first sentence is the headline, and later ones are its details.
class Sentences {
public:
    void add(Outcome outcome, std::string sentence) {
        if (conclusion_.headline.empty()) {
            conclusion_ = {outcome, std::move(sentence)};
        } else {
            detail(std::move(sentence));
        }
    }
    void detail(std::string sentence) {
        constexpr std::size_t most = 12;
        auto& details = conclusion_.details;
        if (details.size() < most && std::ranges::find(details, sentence) == details.end()) {
            details.push_back(std::move(sentence));
        }
    }
    [[nodiscard]] bool empty() const { return conclusion_.headline.empty(); }
    Conclusion take() { return std::move(conclusion_); }

private:
    Conclusion conclusion_;
};

std::string failureText(const Report& report, const RankSet& ranks, const Failure& failure) {
    const auto who = capitalized(briefly(ranks));
    const auto* was = ranks.size() == 1 ? " was " : " were ";
    if (failure.state == RankState::Lost) {
        return who + was + "lost.";
    }
    if (failure.state == RankState::Exited) {
        return who + (failure.code ? " " : was) + formatExit({failure.code, failure.signal}) + '.';
    }
    Stop stop{.reason = failure.reason.value_or(StopReason::Abort),
              .place = failure.place,
              .signal = failure.signal,
              .cause = failure.cause,
              .code = failure.code};
    for (const auto& entry : report.log.last) {
        const auto* stopped = std::get_if<event::Stopped>(&entry.event);
        if (stopped != nullptr && stopped->stop.failure() && stopped->ranks.intersects(ranks)) {
            stop.note = stopped->stop.note;
        }
    }
    const auto text = fmt::format("{} failed: {}", who, formatStop(stop));
    return text.ends_with('.') ? text : text + '.';
}

void addFailures(const Report& report, Sentences& sentences) {
    Merger<Failure> merger;
    for (auto [ranks, failure] : report.failures) {
        failure.host.reset();
        merger.add(failure.reason == StopReason::Check ? RankSet() : ranks, std::move(failure));
    }
    auto groups = merger.take();
    // A rank that was caught in the act says more than one that is gone.
    std::ranges::stable_partition(groups, [](const auto& group) { return !group.value.state; });
    for (const auto& [ranks, failure] : groups) {
        sentences.add(Outcome::Crash, failureText(report, ranks, failure));
        if (failure.signal == "SIGKILL" || failure.signal == "SIGTERM") {
            sentences.detail(
                *failure.signal +
                " comes from outside the rank, as when the job is cancelled or runs out of memory.");
        }
    }
    for (const auto& entry : report.log.last) {
        if (const auto* lost = std::get_if<event::Lost>(&entry.event); lost != nullptr && !groups.empty()) {
            sentences.detail(lost->reason);
        }
    }
}

void addFindings(const Report& report, Sentences& sentences) {
    for (const auto& finding : report.findings) {
        if (finding.severity == Severity::Error) {
            sentences.add(finding.explainsCrash() ? Outcome::Crash : Outcome::Finding,
                          fmt::format("{}, on {}.", headlineOf(finding), briefly(finding.ranks)));
            sentences.detail(finding.text);
        }
    }
}

void addDeadlock(const event::Diagnosis& diagnosis, Sentences& sentences) {
    RankSet stuck;
    for (const auto& [ranks, situation] : diagnosis.groups) {
        stuck |= situation.stuck ? ranks : RankSet();
    }
    sentences.add(Outcome::Deadlock, stuck.empty() ? "The job is in a deadlock."
                                                   : "Deadlock: " + briefly(stuck) + " can never go on.");
    for (const auto& cause : diagnosis.causes) {
        sentences.detail(cause);
    }
}

void addChecks(const Report& report, Sentences& sentences) {
    for (const auto& check : report.checks) {
        if (check.failures > 0) {
            const auto message = check.message.value_or("");
            const auto firstLine = message.substr(0, message.find('\n'));
            sentences.add(Outcome::CommandFailed, check.errorKind == ErrorKind::Assertion
                                                      ? firstLine
                                                      : "This command failed: " + check.title());
        }
    }
}

// For a session that has nothing else to tell.
void addEnding(const Report& report, Sentences& sentences) {
    const bool allExited = std::ranges::all_of(
        report.status, [](const auto& group) { return group.value.state == RankState::Exited; });
    if (!report.exitStatus) {
        sentences.add(Outcome::Unfinished, !report.ready ? "The job had not started yet."
                                           : allExited   ? "Every rank had exited with code 0."
                                                         : "The job was still running.");
    } else if (report.exitStatus == 0) {
        sentences.add(Outcome::Fine, allExited ? "The job ran to its end, and every rank exited with code 0."
                                               : "Nothing had failed when the session ended.");
    } else if (report.exitStatus == 4) {
        sentences.add(Outcome::Crash, "The launch line failed, though no debugged rank did.");
    } else {
        sentences.add(Outcome::CommandFailed, "The session did not end cleanly.");
    }
}

void addWhereabouts(const Report& report, Sentences& sentences) {
    const auto* main = report.mainSnapshot();
    Merger<Place> places;
    for (const auto& [ranks, stop] : main != nullptr ? main->snapshot.stops : Groups<Stop>()) {
        places.add(ranks, stop.place);
    }
    auto groups = places.take();
    groups.resize(std::min<std::size_t>(groups.size(), 4));
    for (const auto& [ranks, place] : groups) {
        sentences.detail(fmt::format("After {}, {} {} in {}.", duration(main->seconds), briefly(ranks),
                                     ranks.size() == 1 ? "was" : "were", describe(place)));
    }
}

} // namespace

Conclusion conclude(const Report& report) {
    Sentences sentences;
    const bool deadlock = report.diagnosis && report.diagnosis->verdict == Verdict::Deadlock;
    if (report.exitStatus == 3) {
        sentences.add(Outcome::NotStarted, "The job did not start.");
    }
    if (report.timeLimitReached) {
        sentences.add(Outcome::TimeLimit, "The job was ended at its time limit.");
        addWhereabouts(report, sentences);
    }
    addFindings(report, sentences);
    // Whoever ends a job kills its ranks, and that is no crash of theirs.
    const bool killed = std::ranges::all_of(report.failures, [](const auto& group) {
        return group.value.state == RankState::Lost || group.value.signal == "SIGTERM" ||
               group.value.signal == "SIGKILL";
    });
    if (!killed || !(report.timeLimitReached || report.signal)) {
        addFailures(report, sentences);
    }
    if (deadlock) {
        addDeadlock(*report.diagnosis, sentences);
    } else if (report.timedOut || report.exitStatus == 5) {
        sentences.add(Outcome::Timeout, "The job timed out.");
        addWhereabouts(report, sentences);
    }
    if (report.signal && !report.timeLimitReached) {
        sentences.add(Outcome::Terminated, "The session was ended by " + *report.signal + '.');
        addWhereabouts(report, sentences);
    }
    addChecks(report, sentences);
    if (sentences.empty()) {
        addEnding(report, sentences);
    }
    if (const auto warnings =
            std::ranges::count(report.findings, Severity::Warning, &event::Finding::severity)) {
        sentences.detail(fmt::format("The checks gave {} warning{}.", warnings, warnings == 1 ? "" : "s"));
    }
    for (const auto& limit : report.limits) {
        sentences.detail("A limit of the checks: " + limit);
    }
    if (!report.exitStatus) {
        sentences.detail(
            fmt::format("This was written {} into the session, before its end.", duration(report.seconds)));
    }
    for (const auto& entry : report.log.last) {
        const auto* notice = std::get_if<event::Notice>(&entry.event);
        if (notice != nullptr && notice->severity != Severity::Info) {
            sentences.detail(notice->text);
        }
    }
    return sentences.take();
}

} // namespace rankdbg::cli::report
