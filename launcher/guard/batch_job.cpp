#include "guard/batch_job.hpp"

#include "base/durations.hpp"
#include "guard/job_reporter.hpp"
#include "io/descendants.hpp"

#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

using namespace std::chrono_literals;

class BatchJob {
public:
    BatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler)
        : link_(link), entry_(entry), scheduler_(scheduler), reporter_(link, scheduler.description()) {}

    std::optional<Report> submit(const JobPlan& plan) {
        const auto submission = prepareSubmission(scheduler_.description(), plan);
        if (!submission) {
            return Report{.refusal = submission.error().message};
        }
        for (const auto& warning : submission->warnings) {
            link_.notify(Severity::Warning, warning);
        }
        const auto answer = scheduler_.submit(*submission);
        if (answer.id) {
            if (!answer.words.empty()) {
                link_.notify(Severity::Info, answer.words);
            }
            record(*answer.id);
            idIsFresh_ = submittedHere_ = true;
            return follow();
        }
        refusal_ =
            fmt::format("{} refused the job: {}{}", title(), answer.words, scheduler_.cureFor(answer.words));
        if (answer.inDoubt) {
            doubtEnds_ = Clock::now() + durations::submissionInDoubt;
        } else if (!livesDespiteRefusal()) {
            return Report{.refusal = refusal_};
        }
        return follow();
    }

    std::optional<Report> adopt(int formerGuard) {
        if (entry_.id) {
            reporter_.submitted(*entry_.id);
            return follow();
        }
        const auto end = Clock::now() + durations::schedulerCommand;
        while (io::processGroupLives(formerGuard) && Clock::now() < end) {
            link_.wait(durations::firstPoll);
        }
        doubtEnds_ = Clock::now() + durations::submissionInDoubt;
        return follow();
    }

private:
    [[nodiscard]] const std::string& title() const { return scheduler_.description().title; }
    [[nodiscard]] bool mustEnd() const { return link_.cancelWanted() || (entry_.id && refusal_); }

    // A site's wrapper can fail after the real command succeeded. Slurm 24.11 also lists a refused job, as
    // ended.
    [[nodiscard]] bool livesDespiteRefusal() const {
        const auto id = scheduler_.findByTag(entry_.tag).value_or(std::nullopt);
        if (!id) {
            return false;
        }
        const auto status = scheduler_.status(*id, entry_.tag);
        return !status || status->phase != Phase::Gone;
    }

    void record(const std::string& id) {
        entry_.id = id;
        refusal_.reset();
        reporter_.submitted(id);
        if (const auto written = writeEntry(entry_); !written) {
            link_.notify(Severity::Warning, written.error().message);
        }
    }

    std::optional<Report> follow() {
        for (link_.wait(0s); !link_.released(); pause()) {
            touchEntry(entry_);
            if (auto last = entry_.id ? poll() : search()) {
                last->refusal = refusal_;
                return last;
            }
            if (endingSince_ && !link_.sessionLives() &&
                Clock::now() > *endingSince_ + durations::guardGivesUp) {
                return std::nullopt;
            }
            reportSlowEnd();
        }
        return Report{};
    }

    std::optional<Report> search() {
        const auto id = scheduler_.findByTag(entry_.tag);
        if (!id) {
            noteFailure(id.error());
        } else if (*id) {
            record(**id);
            return poll();
        } else if (Clock::now() > doubtEnds_) {
            return Report{};
        }
        return std::nullopt;
    }

    std::optional<Report> poll() {
        const bool fresh = std::exchange(idIsFresh_, false);
        const auto status = fresh ? scheduler_.status(*entry_.id) : scheduler_.status(*entry_.id, entry_.tag);
        if (!status) {
            noteFailure(status.error());
            // The tag cannot be checked. An id from an old record may be another job's by now; our own is
            // not.
            if (submittedHere_ && mustEnd() && !cancelledAt_ && scheduler_.cancel(*entry_.id)) {
                cancelledAt_ = Clock::now();
            }
            return std::nullopt;
        }
        if (status->phase == Phase::Gone) {
            return reporter_.ended(*status, cancelledAt_.has_value());
        }
        if (status->tag != entry_.tag) {
            return refuseUntagged(*status);
        }
        if (status->impossible && !refusal_) {
            const auto reason = status->reason.value_or(status->state);
            refusal_ =
                fmt::format("The job can never start, so it was cancelled. {} {} says: {}{}",
                            status->explanation.value_or(""), title(), reason, scheduler_.cureFor(reason));
        }
        reporter_.observe(*status);
        ending_ = status->phase == Phase::Ending;
        if (ending_ || (cancelledAt_ && Clock::now() < *cancelledAt_ + durations::cancelAgain)) {
            failure_.reset();
        } else if (mustEnd()) {
            cancel();
        }
        return std::nullopt;
    }

    // A job without the tag is certainly ours only right after its submission, so it must be cancelled now.
    Report refuseUntagged(const JobStatus& status) {
        const auto cancelled = scheduler_.cancel(*entry_.id);
        refusal_ =
            fmt::format("{} did not keep rankdbg's tag on job {}, so it could not be guarded. {} Set "
                        "submit.tag and status.tag in {}.toml to a field that this site leaves alone.",
                        title(), *entry_.id,
                        cancelled ? "It was cancelled." : "Cancel it yourself: " + cancelled.error().message,
                        entry_.scheduler);
        return reporter_.ended(status, true);
    }

    void cancel() {
        const auto cancelled = scheduler_.cancel(*entry_.id);
        failure_ = cancelled ? std::nullopt : std::optional(cancelled.error().message);
        if (cancelled && !std::exchange(cancelledAt_, Clock::now())) {
            delay_ =
                durations::pollAfterCancel; // poll again soon, since a cancelled pending job is gone at once
        }
    }

    void noteFailure(const Error& error) {
        failure_ = error.message;
        reporter_.unreachable(error);
    }

    void reportSlowEnd() {
        const auto patience = failure_ ? durations::cancelFails : durations::cancelledJobEnds;
        if (!patienceStarts_ || Clock::now() < *patienceStarts_ + patience) {
            return;
        }
        patienceStarts_.reset();
        const auto job = entry_.id ? "job " + *entry_.id : "the job";
        const auto cause =
            failure_ && cancelledAt_
                ? fmt::format("Cancelled {}, but cannot tell whether it has ended: {}", job, *failure_)
            : failure_ ? fmt::format("Cannot cancel {}: {}", job, *failure_)
                       : fmt::format("{} is slow to end {}.", title(), job);
        link_.send({.cancelFailure = cause + "\nrankdbg-guard keeps trying in the background. Check with "
                                             "`rankdbg jobs`."});
    }

    // Waits until the next poll is due: soon after news, and then ever less often.
    void pause() {
        const auto start = Clock::now();
        while (!link_.released()) {
            if (link_.takeCancelRequest() || (mustEnd() && !endingSince_)) {
                patienceStarts_ = Clock::now();
                endingSince_ = endingSince_.value_or(Clock::now());
                delay_ = std::min<Clock::duration>(delay_, durations::firstPoll);
                if (!cancelledAt_) {
                    return;
                }
            }
            if (link_.takeRefresh()) {
                delay_ = std::min<Clock::duration>(delay_, durations::firstPoll);
            }
            if (Clock::now() >= start + delay_) {
                break;
            }
            link_.wait(start + delay_ - Clock::now());
        }
        const bool userWaits = endingSince_ && Clock::now() < *endingSince_ + durations::cancelledJobEnds;
        delay_ = std::min<Clock::duration>(delay_ * 2, userWaits ? durations::pollWhileUserWaits
                                                       : ending_ ? durations::pollWhileEnding
                                                                 : durations::slowestPoll);
    }

    SessionLink& link_;
    LedgerEntry& entry_;
    const Scheduler& scheduler_;
    JobReporter reporter_;
    Clock::duration delay_ = durations::firstPoll;
    Clock::time_point doubtEnds_;
    std::optional<Clock::time_point> endingSince_;
    std::optional<Clock::time_point> patienceStarts_;
    std::optional<Clock::time_point> cancelledAt_;
    std::optional<std::string> refusal_;
    std::optional<std::string> failure_;
    bool idIsFresh_ = false;
    bool submittedHere_ = false;
    bool ending_ = false;
};

} // namespace

std::optional<Report> runBatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler,
                                  const JobPlan& plan) {
    return BatchJob(link, entry, scheduler).submit(plan);
}

std::optional<Report> adoptBatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler,
                                    int formerGuard) {
    return BatchJob(link, entry, scheduler).adopt(formerGuard);
}

} // namespace rankdbg::launcher
