#include "guard/local_job.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/descendants.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "scheduler/batch_script.hpp"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

namespace rankdbg::launcher {
namespace {

event::Job localJob(const LedgerEntry& entry, JobState state) {
    return {.scheduler = entry.scheduler, .id = entry.id.value_or(""), .state = state};
}

class LocalJob {
public:
    LocalJob(SessionLink& link, const LedgerEntry& entry, int pid, io::Fd errors)
        : link_(link), entry_(entry), pid_(pid), errors_(std::move(errors)) {
        ::fcntl(errors_.get(), F_SETFL, O_NONBLOCK);
    }

    Report follow() {
        while (!exit_ && !link_.cancelWanted() && !link_.released()) {
            wait(durations::ledgerHeartbeat);
            touchEntry(entry_);
            // The supervisor's errors wait until the job is heard from, as they may explain a failed start.
            if (link_.jobWasHeard() && words_.ends_with('\n')) {
                link_.notify(Severity::Warning, std::string(trim(std::exchange(words_, {}))));
            }
        }
        if (link_.released()) {
            return {};
        }
        const bool endedByItself = exit_.has_value();
        if (!endedByItself) {
            ::kill(pid_, SIGTERM);
            for (const auto end = Clock::now() + durations::termGrace; !exit_ && Clock::now() < end;) {
                wait(end - Clock::now());
            }
        }
        killTheRest();
        return endedByItself ? describeEnd() : Report{.job = localJob(entry_, JobState::Ended)};
    }

private:
    void wait(Clock::duration limit) {
        link_.wait(limit, errors_.get());
        reap();
        readErrors();
    }

    // True while any child is left. We are a subreaper, so with no child we have no descendant either.
    bool reap() {
        int status = 0;
        int child = 0;
        while ((child = ::waitpid(-1, &status, WNOHANG)) > 0) {
            if (child == pid_) {
                exit_ = io::exitOf(status);
            }
        }
        return child == 0;
    }

    void readErrors() {
        constexpr std::size_t mostKept = 4096;
        std::array<char, 65536> buffer{}; // all that a pipe holds
        const auto count = errors_ ? ::read(errors_.get(), buffer.data(), buffer.size()) : -1;
        if (count == 0) {
            errors_.reset();
        } else if (count > 0) {
            words_.append(buffer.data(), static_cast<std::size_t>(count));
        }
        if (words_.size() > mostKept) {
            words_.replace(0, words_.size() - mostKept + 3, "...");
        }
    }

    void killTheRest() {
        const auto patienceEnds = Clock::now() + durations::killPatience;
        while (reap()) {
            io::signalDescendants(SIGKILL);
            const bool stuck = Clock::now() > patienceEnds;
            if (stuck && link_.takeCancelRequest()) {
                link_.send({.cancelFailure = "Some processes of the job survive SIGKILL. They may be waiting "
                                             "for a file system; rankdbg-guard keeps trying."});
            }
            // SIGCHLD ends this wait. The limit is for a process forked after the signals went out.
            wait(stuck ? durations::killAgainIfStuck : durations::killAgain);
        }
    }

    [[nodiscard]] Report describeEnd() const {
        Report report{.job = localJob(entry_, JobState::Ended)};
        const bool failed = exit_->code != 0;
        if (failed) {
            report.job->reason = io::describe(*exit_);
            report.job->explanation = fmt::format("The job ended with {}.", io::describe(*exit_));
        }
        if (const std::string words(trim(words_)); !words.empty() && failed && !link_.jobWasHeard()) {
            report.refusal = words;
        } else if (!words.empty()) {
            report.notice = {.severity = Severity::Warning, .text = words};
        }
        return report;
    }

    SessionLink& link_;
    const LedgerEntry& entry_;
    int pid_;
    io::Fd errors_;
    std::string words_;
    std::optional<Exit> exit_;
};

// Polls, since only a parent is told when a process ends.
bool awaitEnd(const ProcessIdentity& process, Clock::duration limit) {
    for (const auto end = Clock::now() + limit; process.lives() && Clock::now() < end;) {
        std::this_thread::sleep_for(durations::processEndPoll);
    }
    return !process.lives();
}

} // namespace

Report runLocalJob(SessionLink& link, LedgerEntry& entry, const JobPlan& plan, io::Fd input) {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    auto errors = io::makePipe();
    const auto pid = io::spawn(
        {.argv = plan.modules.empty() ? plan.supervisor : Words{"bash", "-c", batchScript({}, plan)},
         .descriptors = {{STDIN_FILENO, input.get()}, {STDERR_FILENO, errors.write.get()}}});
    input.reset();
    errors.write.reset();
    if (!pid) {
        return {.refusal = pid.error().message};
    }
    entry.id = std::to_string(*pid);
    entry.supervisor = ProcessIdentity::of(*pid);
    if (const auto written = writeEntry(entry); !written) {
        link.notify(Severity::Warning, written.error().message);
    }
    link.send({.job = localJob(entry, JobState::Running)});
    return LocalJob(link, entry, *pid, std::move(errors.read)).follow();
}

Report adoptLocalJob(SessionLink& link, const LedgerEntry& entry) {
    if (!entry.supervisor) {
        return {};
    }
    link.send({.job = localJob(entry, JobState::Running)});
    while (entry.supervisor->lives() && !link.released()) {
        if (!link.cancelWanted()) {
            link.wait(durations::adoptedJobPoll);
            touchEntry(entry);
        } else if (!endSupervisor(*entry.supervisor)) {
            link.send({.cancelFailure = fmt::format("Process {} survives SIGKILL.", entry.supervisor->pid)});
        }
    }
    return {.job = localJob(entry, JobState::Ended)};
}

bool endSupervisor(const ProcessIdentity& supervisor) {
    if (supervisor.lives()) {
        ::kill(supervisor.pid, SIGTERM);
    }
    if (awaitEnd(supervisor, durations::termGrace)) {
        return true;
    }
    // A stopped supervisor starts nothing new, and its orphans stay below it, where we can find them.
    ::kill(supervisor.pid, SIGSTOP);
    io::signalDescendantsOf(supervisor.pid, SIGKILL);
    ::kill(supervisor.pid, SIGKILL);
    return awaitEnd(supervisor, durations::killPatience);
}

} // namespace rankdbg::launcher
