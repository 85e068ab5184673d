#include "session/job.hpp"

#include "io/files.hpp"
#include "model/text.hpp"
#include "preload/handshake.hpp"
#include "scheduler/schedulers.hpp"
#include "wire/contact.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::session {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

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
    const auto scheduler = launcher::resolveScheduler(options_.scheduler.value_or("local"));
    const auto folder = io::stateDirectory("sessions");
    if (!scheduler || !folder) {
        return fail(scheduler ? folder.error() : scheduler.error());
    }
    const auto gdb = io::findProgram(options_.gdb);
    if (!gdb && options_.modules.empty() && !options_.script) {
        return fail(
            fmt::format("Cannot find GDB: there is no program {}. Install GDB or load its module, or name "
                        "it with --gdb PATH.",
                        options_.gdb));
    }
    wire::Contact contact{.host = io::hostName(),
                          .key = wire::randomHex(32),
                          .graceSeconds = options_.lostGraceSeconds,
                          .gdb = options_.modules.empty() ? gdb.value_or(options_.gdb) : options_.gdb,
                          .ranksPerGdb = options_.ranksPerGdb,
                          .debugsAll = !options_.ranks && !options_.program && options_.nth == 1,
                          .logDirectory = options_.logDirectory};
    const bool everywhere = options_.listenEverywhere.value_or(line_.otherHosts);
    const auto port = fleet_.listen(contact.key, !everywhere, contact.graceSeconds);
    if (!port) {
        return fail(port.error());
    }
    contact.port = *port;
    contact.addresses = everywhere ? wire::localAddresses() : std::vector<std::string>();

    launcher::JobPlan plan{.tag = wire::randomHex(8),
                           .scheduler = *scheduler,
                           .program = line_.program,
                           .nodes = options_.nodes,
                           .tasks = line_.tasks,
                           .time = options_.time,
                           .partition = options_.partition,
                           .account = options_.account,
                           .modules = options_.modules,
                           .submitArguments = options_.submitArguments,
                           .script = options_.script};
    contactFile_ = *folder + '/' + plan.tag;
    plan.supervisor = {io::installedFile("bin/rankdbg-job"), contactFile_};
    plan.privateFiles = {contactFile_};
    const auto preload = preloadPath(plan, *folder);
    if (const auto written = preload ? wire::writeContact(contactFile_, contact) : fail(preload.error());
        !written) {
        return fail(written.error());
    }
    preload_ = *preload;
    return plan;
}

// LD_PRELOAD has no quoting, so a library under a path with a space or a colon is reached through a link.
Result<std::string> Job::preloadPath(launcher::JobPlan& plan, const std::string& folder) {
    const auto library = io::installedFile("lib/rankdbg/librankdbg-preload.so");
    std::error_code error;
    if (!fs::exists(library, error)) {
        return fail(library + " is missing. Install rankdbg again.");
    }
    if (library.find_first_of(" :") == std::string::npos) {
        return library;
    }
    const auto link = folder + "/librankdbg-preload." + plan.tag + ".so";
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
        fleet_.tellSupervisor(wire::down::End{});
        return;
    }
    fleet_.beginRun(++run_);
    wire::down::Run run{line_.argv, preload_, line_.environment, scheduled()};
    run.environment[handshake::socketVariable] = "rankdbg-" + wire::randomHex(8);
    run.environment[handshake::agentVariable] = io::installedFile("bin/rankdbg-agent");
    run.environment[handshake::contactVariable] = contactFile_;
    run.environment[handshake::runVariable] = std::to_string(run_);
    if (options_.startAt == StartAt::Main) {
        run.environment[handshake::startAtMainVariable] = "1";
    }
    fleet_.tellSupervisor(run);
    guard_->refresh();
    // The supervisor is proof that the job runs, before the scheduler has been asked.
    if (state_ && state_->state == JobState::Pending) {
        changed({.scheduler = state_->scheduler,
                 .id = state_->id,
                 .state = JobState::Running,
                 .outputFile = state_->outputFile});
    }
}

void Job::supervisorLost() {
    guard_->refresh();
}

void Job::changed(const event::Job& job) {
    if (job.state == JobState::Pending && state_ && state_->state != JobState::Pending) {
        return; // asked before the supervisor was heard from
    }
    state_ = job;
    emit_(job);
    if (job.secondsLeft && job.state == JobState::Running) {
        deadline_ = std::chrono::system_clock::now() + std::chrono::seconds(*job.secondsLeft);
        warnBeforeLimit();
    }
    if (job.state == JobState::Ended) {
        over_ = true;
        warning_.cancel();
        if (!ending_) {
            const auto why = job.explanation ? job.explanation : job.reason;
            onOver_("The job has ended" + (why ? ": " + *why : ".") + (run_ == 0 ? endOfOutput() : ""));
        }
    }
}

void Job::warnBeforeLimit() {
    const auto left = std::chrono::duration_cast<io::Duration>(*deadline_ - std::chrono::system_clock::now());
    warning_.cancel();
    for (const io::Duration notice : {io::Duration(5min), io::Duration(1min), io::Duration(30s)}) {
        if (left > notice + 1s) {
            warning_.start(left - notice, [this, notice] {
                const auto seconds = notice.count() / 1000;
                emit_(event::Notice{
                    Severity::Warning,
                    fmt::format("The job reaches its time limit in {}, and the scheduler will end "
                                "it. Next time, ask for more with --time.",
                                seconds > 60 ? fmt::format("{} minutes", seconds / 60)
                                             : fmt::format("{} seconds", seconds))});
                warnBeforeLimit();
            });
            return;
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
    auto text = fmt::format("Job {} ({})", state_->id, state_->scheduler);
    if (over_ || !deadline_) {
        return over_ ? text + " has ended." : text + '.';
    }
    const auto left = std::max<long>(
        0, std::chrono::duration_cast<std::chrono::seconds>(*deadline_ - std::chrono::system_clock::now())
               .count());
    return fmt::format("{} has {}:{:02}:{:02} left.", text, left / 3600, left / 60 % 60, left % 60);
}

Task<bool> Job::end(bool detach) {
    if (!guard_ || std::exchange(ending_, true)) {
        co_return true;
    }
    warning_.cancel();
    // The ranks first: a GDB that is told to end would let them run on for a moment.
    co_await fleet_.dismissAgents(detach);
    fleet_.tellSupervisor(wire::down::End{detach});
    if (detach) {
        co_await guard_->release();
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
