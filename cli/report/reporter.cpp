#include "cli/report/reporter.hpp"

#include "base/signal_names.hpp"
#include "base/text.hpp"

#include "base/durations.hpp"
#include <csignal>
#include <cstring>
#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

std::string commandText(const session::Options& options) {
    if (options.attachJob || options.attachPid) {
        return options.attachJob ? "attach " + *options.attachJob
                                 : fmt::format("attach --pid {}", *options.attachPid);
    }
    return std::string(
        trim((options.script ? shellQuote(*options.script) + ' ' : "") + shellJoin(options.command)));
}

} // namespace

Reporter::Reporter(io::Loop& loop, session::Session& session, const Arguments& arguments, Listener listener)
    : loop_(loop), session_(session), arguments_(arguments), listener_(std::move(listener)),
      files_(filesOf(arguments.reports, arguments.junit).value_or(std::vector<File>())),
      recorder_(commandText(arguments.session)),
      timeLimit_(loop, arguments.snapshotBefore,
                 [this] { announceSnapshot(Occasion::TimeLimit, "The time limit is near."); }),
      writeTimer_(loop) {
    loop.onSignal(SIGUSR1, [this] { announceSnapshot(Occasion::Signal, "Got SIGUSR1."); });
}

void Reporter::begin() {
    const auto& options = arguments_.session;
    if ((options.batch || !files_.empty()) && !options.scheduler && !options.attachJob) {
        const auto job = timeLimit_.followAllocation();
        recorder_.report().job = job.value_or(std::nullopt);
        if (!job) {
            listener_.onEvent(
                event::Notice{Severity::Warning, "There will be no snapshot before this job's time "
                                                 "limit, which is unknown: " +
                                                     job.error().message});
        }
    }
    write(); // or the report of an earlier run could pass for this one's
}

void Reporter::observe(const Event& event) {
    const auto* job = std::get_if<event::Job>(&event);
    const auto* stopped = std::get_if<event::Stopped>(&event);
    const auto* diagnosis = std::get_if<event::Diagnosis>(&event);
    if ((job != nullptr && job->scheduler == "local") ||
        (frozen_ &&
         (std::holds_alternative<event::Exited>(event) || std::holds_alternative<event::Lost>(event)))) {
        return;
    }
    recorder_.add(event);
    if (job != nullptr && (arguments_.session.batch || !files_.empty())) {
        timeLimit_.follow(*job);
    } else if (stopped != nullptr && stopped->stop.failure()) {
        // At the limit ranks fail because the scheduler kills their peers.
        snapshotOnce(timeLimit_.reached() ? Occasion::Termination : Occasion::Crash);
    } else if (diagnosis != nullptr && diagnosis->verdict == Verdict::Deadlock && !arguments_.session.batch) {
        snapshotOnce(Occasion::Deadlock);
    } else if (std::holds_alternative<event::Running>(event)) {
        taken_.reset();
    } else if (std::holds_alternative<event::Ready>(event) && arguments_.reportEnvironment) {
        readEnvironment();
    }
    const bool routine =
        std::holds_alternative<event::Output>(event) || std::holds_alternative<event::Trace>(event);
    writeSoon(routine ? durations::routineReportWrite : durations::urgentReportWrite);
}

void Reporter::commandEnded(const Request& request, const event::CommandResult& result) {
    if (result.ok || !result.error) {
        return;
    }
    auto& report = recorder_.report();
    const auto* waited = traitsOf(request.command).waits ? result.as<reply::Waited>() : nullptr;
    if (std::holds_alternative<command::Assert>(request.command) && !std::exchange(assertionSeen_, true)) {
        const auto* assertion = result.as<reply::Assertion>();
        auto failing = assertion != nullptr ? assertion->groups : Answers<ValueText>();
        std::erase_if(failing, [](const auto& group) { return group.value && group.value->value == "true"; });
        snapshotOnce(Occasion::Assertion, ranksOf(failing));
    } else if (waited != nullptr && waited->running) {
        report.timedOut = true;
        snapshotOnce(Occasion::Timeout);
    } else if (waited != nullptr && report.diagnosis && report.diagnosis->verdict == Verdict::Deadlock) {
        snapshotOnce(Occasion::Deadlock);
    }
}

void Reporter::snapshotOnce(Occasion occasion, const RankSet& suspects) {
    if (!files_.empty() && !frozen_ && taken_ < occasion) {
        taken_ = occasion;
        snapshot(occasion, {}, suspects);
    }
}

Task<> Reporter::announceSnapshot(Occasion occasion, std::string why) {
    if (files_.empty()) { // so that it stands above the stacks
        listener_.onEvent(event::Notice{Severity::Info, std::exchange(why, "") + " Taking a snapshot."});
    }
    const auto said = co_await snapshot(occasion);
    if (!said || !why.empty()) {
        listener_.onEvent(event::Notice{
            Severity::Info, std::string(trim(why + ' ' + (said ? *said : said.error().message)))});
    }
}

Task<Result<std::string>> Reporter::snapshot(Occasion occasion, std::optional<File> file, RankSet suspects) {
    ++snapshotsUnderWay_;
    auto taken = co_await session_.snapshot(occasion, std::move(suspects));
    const bool any = taken && anyAnswered(taken->stacks);
    if (taken && files_.empty() && !file) {
        listener_.onSnapshot(*taken);
    }
    if (any) {
        recorder_.add(std::move(*taken));
    }
    const bool written = write();
    const auto alsoWritten = file ? file->write(current()) : Result<>();
    if (--snapshotsUnderWay_ == 0 && snapshotsDone_) {
        loop_.post([done = *snapshotsDone_] { done.resolve(); });
    }
    if (!written || !alsoWritten) {
        co_return fail(written ? alsoWritten.error().message : lastError_);
    }
    if (!file && files_.empty()) {
        co_return taken ? Result<std::string>("") : fail("No rank is left to take a snapshot of.");
    }
    co_return fmt::format("Wrote {}{}.", (file ? *file : files_.front()).path,
                          any ? " with a snapshot of the ranks" : "; no rank could be looked at");
}

Task<> Reporter::readEnvironment() {
    const Request request{command::Environment{}, "all"};
    const auto result = co_await session_.execute(request, "env");
    const auto* listing = result.as<reply::Listing>();
    recorder_.report().environment = listing != nullptr ? listing->variables : std::nullopt;
}

Task<> Reporter::awaitSnapshots(io::Duration limit) {
    if (snapshotsUnderWay_ > 0) {
        const auto done = snapshotsDone_.emplace();
        io::Timer patience(loop_);
        patience.start(limit, [done] { done.resolve(); });
        co_await done.task();
    }
}

Task<> Reporter::lastLook(std::optional<int> signal) {
    auto& report = recorder_.report();
    if (signal) {
        report.signal = signalName(*signal);
    }
    const auto standing = session_.standing();
    const bool cutShort = signal || !standing.failures.empty();
    report.timeLimitReached = cutShort && timeLimit_.reached();
    if (signal) {
        write(); // SIGKILL may be right behind
    }
    const auto* main = report.mainSnapshot();
    const bool newFailures =
        snapshotsUnderWay_ == 0 && main != nullptr && !report.timeLimitReached &&
        std::ranges::any_of(standing.failures, [&](const auto& group) {
            return !group.value.state && !(group.ranks - ranksOf(main->snapshot.failures)).empty();
        });
    if (newFailures) {
        taken_.reset();
    }
    if (report.ready && session_.anyRankLives()) {
        snapshotOnce(newFailures ? Occasion::Crash : signal ? Occasion::Termination : Occasion::End);
    }
    co_await awaitSnapshots(!report.ready ? io::Duration()
                            : signal      ? durations::lastSnapshotAtSignal
                                          : durations::lastSnapshot);
    current();
    frozen_ = true;
}

bool Reporter::finish(int exitStatus) {
    recorder_.report().exitStatus = exitStatus;
    const bool written = write();
    if (written && !files_.empty() && recorder_.report().verdict.outcome != Outcome::Fine) {
        listener_.onEvent(event::Notice{Severity::Info, "The report is in " + files_.front().path});
    }
    files_.clear();
    return written;
}

const Report& Reporter::current() {
    if (!frozen_) {
        auto standing = session_.standing();
        recorder_.report().status = std::move(standing.status);
        recorder_.report().failures = std::move(standing.failures);
        recorder_.report().findings = std::move(standing.findings);
        recorder_.report().limits = std::move(standing.limits);
    }
    return recorder_.current();
}

void Reporter::writeSoon(io::Duration delay) {
    if (!files_.empty() && (!writeTimer_.active() || delay < pending_)) {
        pending_ = delay;
        // On a slow file system, writing must not take over the session.
        writeTimer_.start(std::max(delay, 20 * lastWrite_), [this] { write(); });
    }
}

bool Reporter::write() {
    writeTimer_.cancel();
    if (files_.empty()) {
        return true;
    }
    const auto start = std::chrono::steady_clock::now();
    const auto written = writeAll(files_, current());
    lastWrite_ = std::chrono::duration_cast<io::Duration>(std::chrono::steady_clock::now() - start);
    const auto error = written ? "" : written.error().message;
    if (std::exchange(lastError_, error) != error && !written) {
        listener_.onEvent(event::Notice{Severity::Error, error});
    }
    return written.has_value();
}

} // namespace rankdbg::cli::report
