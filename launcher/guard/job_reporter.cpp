#include "guard/job_reporter.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

// A single failure to reach the scheduler is too common to mention to the user.
constexpr int failuresToMention = 2;

std::string lastLinesOf(const std::string& path) {
    constexpr std::size_t largestFile = std::size_t{1} << 20U;
    constexpr std::size_t mostShown = 2000;
    const auto text = io::readFile(path, largestFile).value_or("");
    if (text.size() <= mostShown) {
        return std::string(trim(text));
    }
    return "..." + std::string(trim(text.substr(text.size() - mostShown)));
}

} // namespace

void JobReporter::submitted(const std::string& id) {
    job_ = {.scheduler = description_.name, .id = id};
}

void JobReporter::observe(const JobStatus& status) {
    if (std::exchange(failures_, 0) >= failuresToMention) {
        link_.notify(Severity::Info, description_.title + " answers again.");
    }
    if (status.phase == Phase::Ending) {
        ending_ = status;
    }
    if (status.phase != Phase::Pending && status.phase != Phase::Running) {
        return;
    }
    event::Job job{.scheduler = job_.scheduler,
                   .id = job_.id,
                   .state = status.phase == Phase::Running ? JobState::Running : JobState::Pending,
                   .reason = status.reason,
                   .explanation = status.explanation,
                   .expectedStart = status.expectedStart,
                   .outputFile = status.outputFile};
    std::optional<Clock::time_point> endTime;
    if (status.secondsLeft) {
        endTime = Clock::now() + std::chrono::seconds(*status.secondsLeft);
    }
    const bool endMoved = endTime && endTime_
                              ? std::chrono::abs(*endTime - *endTime_) > durations::endTimeSlack
                              : endTime != endTime_;
    if (job != job_ || endMoved || !told_) {
        job_ = job;
        endTime_ = endTime;
        told_ = true;
        job.secondsLeft = status.secondsLeft;
        link_.send({.job = job});
    }
}

void JobReporter::unreachable(const Error& error) {
    if (!job_.id.empty() && !std::exchange(told_, true)) {
        link_.send({.job = job_});
    }
    if (++failures_ == failuresToMention) {
        link_.notify(Severity::Warning, fmt::format("Cannot ask {} about the job, and will keep trying: {}",
                                                    description_.title, error.message));
    }
}

// Grid Engine forgets a job as it ends, so there the cause comes from what was seen before.
void JobReporter::explainEnd(const JobStatus& status, event::Job& job) const {
    if (!status.state.empty()) {
        job.reason = status.reason;
        job.explanation = status.explanation;
    } else if (endTime_ && Clock::now() > *endTime_ - durations::leftAtLimit) {
        job.reason = "time limit";
        job.explanation = "The job left the queue at its time limit. Ask for more with --time.";
    } else if (ending_ && ending_->explanation) {
        job.reason = ending_->reason;
        job.explanation = ending_->explanation;
    } else {
        job.explanation =
            fmt::format("The job has left the queue: it ended or was cancelled, and {} does not "
                        "say which.",
                        description_.title);
    }
}

Report JobReporter::ended(const JobStatus& status, bool cancelledByUs) const {
    event::Job job{.scheduler = job_.scheduler,
                   .id = job_.id,
                   .state = JobState::Ended,
                   .outputFile = job_.outputFile ? job_.outputFile : status.outputFile};
    if (!cancelledByUs) {
        explainEnd(status, job);
    }
    Report report{.job = job};
    // A job that never reached the session, say for a missing module, has left its error only in its output.
    if (!cancelledByUs && !link_.jobWasHeard() && job.outputFile) {
        if (const auto words = lastLinesOf(*job.outputFile); !words.empty()) {
            report.notice = {.severity = Severity::Warning,
                             .text = fmt::format("The job wrote to {}:\n{}", *job.outputFile, words)};
        }
    }
    return report;
}

} // namespace rankdbg::launcher
