#include "session/launch/job.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "rank_abi/check_records.hpp"
#include "rank_abi/handshake.hpp"
#include "rank_abi/heap_records.hpp"
#include "rank_abi/mpi_records.hpp"
#include "rank_abi/saved_runs.hpp"
#include "scheduler/schedulers.hpp"
#include "session/checks/saved_run.hpp"
#include "session/launch/contact_setup.hpp"

#include "base/durations.hpp"
#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::session {

namespace fs = std::filesystem;

Result<launcher::JobPlan> planJob(const Options& options, const LaunchLine& line) {
    const auto scheduler = launcher::resolveScheduler(options.scheduler.value_or("local"));
    const auto folder = io::stateDirectory("sessions", line.otherHosts);
    if (!scheduler || !folder) {
        return fail(scheduler ? folder.error() : scheduler.error());
    }
    const auto tag = wire::randomHex(8);
    return launcher::JobPlan{.tag = tag,
                             .scheduler = *scheduler,
                             .program = line.program,
                             .nodes = options.nodes,
                             .tasks = line.tasks,
                             .time = options.time,
                             .partition = options.partition,
                             .account = options.account,
                             .resources = options.resources,
                             .modules = options.modules,
                             .submitArguments = options.submitArguments,
                             .script = options.script,
                             .privateFiles = {*folder + '/' + tag}};
}

Result<> Job::submit() {
    const auto plan = prepare();
    if (!plan) {
        return fail(plan.error());
    }
    auto guard = launcher::Guard::start(loop_, *plan, options_.input,
                                        {.onJob = [this](const event::Job& job) { changed(job); },
                                         .onRefused =
                                             [this](const Error& error) {
                                                 over_ = true;
                                                 onOver_(error.message);
                                             },
                                         .onNotice = [this](const event::Notice& notice) { emit_(notice); }});
    if (!guard) {
        for (const auto& file : plan->privateFiles) {
            ::unlink(file.c_str());
        }
        return fail(guard.error());
    }
    guard_ = std::move(*guard);
    return {};
}

Result<launcher::JobPlan> Job::prepare() {
    auto line = planLaunch(options_);
    if (!line) {
        return fail(line.error());
    }
    line_ = std::move(*line);
    if (const auto usable = examineSavedRun(options_); !usable) {
        return fail(usable.error());
    }
    auto plan = planJob(options_, line_);
    if (!plan) {
        return plan;
    }
    const auto contact = openContact(options_, nodes_, line_.otherHosts);
    if (!contact) {
        return fail(contact.error());
    }
    contactFile_ = plan->privateFiles.front();
    plan->supervisor = {io::installedFile("bin/rankdbg-job"), contactFile_};
    notes_ = JobNotes(contactFile_);
    std::ranges::copy(notes_.files(), std::back_inserter(plan->privateFiles));
    const std::string folder = fs::path(contactFile_).parent_path();
    // The checks come behind ours, so that their waits count as part of the recorded call. Those of memory
    // come first, since they go by who has called the allocator.
    auto preload = preloadPath(*plan, folder, "librankdbg-preload");
    for (const auto& [wanted, name] : {std::pair(options_.checkMemory, heap::library),
                                       {options_.checkMpi, "librankdbg-check-mpi"},
                                       {options_.usesSavedRun(), runs::library}}) {
        if (preload && wanted) {
            preload = preloadPath(*plan, folder, name).map([&](const std::string& checks) {
                return *preload + ':' + checks;
            });
        }
    }
    if (const auto written = preload ? wire::writeContact(contactFile_, *contact) : fail(preload.error());
        !written) {
        return fail(written.error());
    }
    preload_ = *preload;
    return plan;
}

// LD_PRELOAD has no quoting, so a library under a path with a space or a colon is reached through a link.
Result<std::string> Job::preloadPath(launcher::JobPlan& plan, const std::string& folder,
                                     std::string_view name) {
    auto library = io::installedFile(fmt::format("lib/rankdbg/{}.so", name));
    std::error_code error;
    if (!fs::exists(library, error)) {
        return fail(library + " is missing. Install rankdbg again.");
    }
    if (library.find_first_of(" :") == std::string::npos) {
        return library;
    }
    auto link = fmt::format("{}/{}.{}.so", folder, name, plan.tag);
    if (link.find_first_of(" :") != std::string::npos || ::symlink(library.c_str(), link.c_str()) != 0) {
        return fail(
            fmt::format("LD_PRELOAD cannot name {}, which has a space or a colon. Set RANKDBG_STATE_DIR "
                        "to a folder without one.",
                        library));
    }
    plan.privateFiles.push_back(link);
    return link;
}

void Job::launch() {
    if (ending_) {
        nodes_.tellSupervisor(wire::down::End{});
        return;
    }
    nodes_.beginRun(++run_);
    wire::down::Run run{line_.argv, preload_, line_.environment, scheduled(),
                        options_.input >= 0 && !scheduled()};
    run.environment[handshake::socketVariable] = "rankdbg-" + wire::randomHex(8);
    run.environment[handshake::agentVariable] = io::installedFile("bin/rankdbg-agent");
    run.environment[handshake::contactVariable] = contactFile_;
    run.environment[handshake::runVariable] = std::to_string(run_);
    if (!options_.recordCalls) {
        run.environment[mpi::noRecordsVariable] = "1";
    }
    if (options_.hasChecks()) {
        run.environment[check::librariesVariable] = preload_;
    }
    if (options_.usesSavedRun()) {
        auto use = beginSavedRun(options_, line_.argv);
        if (!use) {
            onOver_(use.error().message);
            return;
        }
        run.environment.merge(use->environment);
        for (const auto& notice : use->notices) {
            emit_(event::Notice{Severity::Info, notice});
        }
    }
    if (options_.guardPage) {
        run.environment[heap::guardVariable] = *options_.guardPage;
    }
    if (options_.holdsCalls()) {
        run.environment[check::holdVariable] = "1";
    }
    if (options_.startAt == StartAt::Main) {
        run.environment[handshake::startAtMainVariable] = "1";
    }
    std::vector<std::string> names = {"ASAN_OPTIONS", "LD_PRELOAD"}; // which the supervisor adds
    for (const auto& [name, value] : run.environment) {
        names.push_back(name);
    }
    warnOf(notes_.beginRun(names));
    nodes_.tellSupervisor(run);
    guard_->refresh();
    // The supervisor is proof that the job runs, before the scheduler has been asked.
    if (state_ && state_->state == JobState::Pending) {
        changed({.scheduler = state_->scheduler,
                 .id = state_->id,
                 .state = JobState::Running,
                 .outputFile = state_->outputFile});
    }
}

void Job::warnOf(const Result<>& result) const {
    if (!result) {
        emit_(event::Notice{Severity::Warning, result.error().message});
    }
}

// Usually the scheduler has ended the job, and will say why. If not, the job is out of reach and of no use.
void Job::supervisorLost() {
    guard_->refresh();
    lastChance_.start(durations::schedulersWord, [this] {
        if (!over_ && !ending_) {
            over_ = true;
            onOver_("The job's first node no longer answers, so the job is cancelled.");
            guard_->cancel();
        }
    });
}

void Job::changed(const event::Job& job) {
    if (job.state == JobState::Pending && state_ && state_->state != JobState::Pending) {
        return; // asked before the supervisor was heard from
    }
    state_ = job;
    if (!options_.hosted) { // or its caller reports the real job
        emit_(job);
    }
    timeLeft_.follow(job);
    if (job.state == JobState::Ended) {
        if (!std::exchange(over_, true) && !ending_) {
            const auto why = job.explanation ? job.explanation : job.reason;
            onOver_("The job has ended" + (why ? ": " + *why : ".") + (run_ == 0 ? endOfOutput() : ""));
        }
    }
}

// A job that ends before its supervisor is heard from has said why only in its output file.
std::string Job::endOfOutput() const {
    constexpr std::size_t most = 2000;
    const auto text = io::readFile(state_->outputFile.value_or("")).value_or("");
    const auto tail = trim(std::string_view(text).substr(text.size() - std::min(most, text.size())));
    return tail.empty() ? "" : fmt::format(" Its output, {}, ends with:\n{}", *state_->outputFile, tail);
}

std::optional<std::string> Job::summary() const {
    if (!state_ || !scheduled()) {
        return std::nullopt;
    }
    const auto left = timeLeft_.text();
    return fmt::format("Job {} ({}){}.", state_->id, state_->scheduler,
                       over_  ? " has ended"
                       : left ? " has " + *left + " left"
                              : "");
}

Task<bool> Job::end(Waiter& waiter, bool detach) {
    if (!guard_ || std::exchange(ending_, true)) {
        co_return true;
    }
    // The ranks first: a GDB that is told to end would let them run on for a moment.
    co_await nodes_.dismissAgents(detach);
    if (detach) {
        warnOf(notes_.markDetached());
    }
    nodes_.tellSupervisor(wire::down::End{detach});
    if (detach) {
        // The supervisor closes the link when it has heard. Were we to end first, it would end the job.
        co_await waiter.until([this] { return !nodes_.hasSupervisor(); },
                              WaitLimit::after(durations::supervisorEnds));
        co_await guard_->release();
        emit_(event::Notice{
            Severity::Info,
            scheduled() ? fmt::format("Job {} runs on, and is now yours to end.", state_->id)
                        : "The job runs on, and is now yours to end. Its output is no longer shown."});
        co_return true;
    }
    const auto cancelled = co_await guard_->cancel();
    if (!cancelled) {
        emit_(event::Notice{Severity::Error, cancelled.error().message});
    }
    over_ = true;
    co_return cancelled.has_value();
}

} // namespace rankdbg::session
