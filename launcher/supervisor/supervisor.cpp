#include "supervisor/supervisor.hpp"

#include "base/durations.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "rank_abi/handshake.hpp"
#include "supervisor/forwarding.hpp"

#include <csignal>
#include <sys/prctl.h>

namespace rankdbg::launcher {

using namespace std::chrono_literals;

Supervisor::Supervisor(io::Loop& loop, const wire::Contact& contact, std::string contactFile)
    : loop_(loop), contactFile_(std::move(contactFile)),
      channel_(loop, {.onMessage = [this](wire::Down message) { obey(std::move(message)); },
                      .onLost =
                          [this](const std::string& reason) {
                              io::writeAll(STDERR_FILENO, "rankdbg: " + reason + " Ending the job.\n");
                              end(1);
                          },
                      .onCongested = [this](bool congested) { setCongested(congested); }}) {
    // Orphans, such as the agent and ranks whose launcher died, become our children and so can be found.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
        loop.onSignal(signal, [this, signal] { end(128 + signal); });
    }
    // Schedulers send these to the batch script as a warning of the time limit.
    for (const int signal : {SIGUSR1, SIGUSR2}) {
        loop.onSignal(signal, [this, signal] {
            if (launcher_) {
                ::kill(*launcher_, signal);
            }
        });
    }
    channel_.open(contact, {.role = wire::Role::Supervisor, .host = io::hostName()});
}

void Supervisor::obey(wire::Down message) {
    if (auto* start = std::get_if<wire::down::Run>(&message)) {
        run(std::move(*start));
    } else if (const auto* input = std::get_if<wire::down::Input>(&message); input != nullptr && input_) {
        input_->onDrained = [this, last = input->end] {
            last ? input_.reset() : channel_.send(wire::up::InputTaken{});
        };
        input_->write(input->bytes);
    } else if (const auto* stop = std::get_if<wire::down::End>(&message)) {
        stop->detach ? detach() : static_cast<void>(end(0));
    }
}

Task<> Supervisor::run(wire::down::Run run) {
    co_await endProcesses();
    if (!ending_ && !run.argv.empty()) {
        startLauncher(run);
    }
}

void Supervisor::startLauncher(const wire::down::Run& run) {
    hasOutputFile_ = run.hasOutputFile;
    channel_.send(wire::up::Launching{});
    auto in = io::makePipe();
    auto out = io::makePipe();
    auto err = io::makePipe();
    io::Launch launch{.argv = run.argv,
                      .environment = {run.environment.begin(), run.environment.end()},
                      .descriptors = {{0, run.ownInput ? STDIN_FILENO : in.read.get()},
                                      {1, out.write.get()},
                                      {2, err.write.get()}},
                      .ownSession = false};
    forwardToRanks(launch, run.preload, contactFile_ + handshake::forwardingSuffix);
    const auto pid = io::spawn(launch);
    if (!pid) {
        channel_.send(wire::up::LauncherEnded{.exit = {.code = 127}, .error = pid.error().message});
        return;
    }
    launcher_ = *pid;
    input_.emplace(loop_, std::move(in.write));
    output_[0].emplace(
        loop_, std::move(out.read), [this](std::string_view bytes) { forward(Stream::Stdout, bytes); },
        nullptr);
    output_[1].emplace(
        loop_, std::move(err.read), [this](std::string_view bytes) { forward(Stream::Stderr, bytes); },
        nullptr);
    loop_.onChildExit(*pid, [this, pid = *pid](int status) { launcherEnded(pid, status); });
}

void Supervisor::launcherEnded(int pid, int status) {
    if (launcher_ != pid) {
        return; // we ended the launcher ourselves
    }
    launcher_.reset();
    for (auto& reader : output_) {
        reader->drain();
    }
    const auto exit = io::exitOf(status);
    channel_.send(wire::up::LauncherEnded{exit});
    if (detached_) {
        end(exit.code.value_or(1));
    }
}

void Supervisor::forward(Stream stream, std::string_view bytes) {
    if (hasOutputFile_) {
        io::writeAll(stream == Stream::Stdout ? STDOUT_FILENO : STDERR_FILENO, bytes);
    }
    if (!ending_) {
        channel_.send(event::Output{.stream = stream, .text = std::string(bytes)});
    }
}

void Supervisor::setCongested(bool congested) {
    for (auto& reader : output_) {
        if (reader) {
            congested ? reader->pause() : reader->resume();
        }
    }
}

void Supervisor::detach() {
    detached_ = true;
    input_.reset();
    channel_.close();
    if (!launcher_) {
        end(0);
    }
}

Task<> Supervisor::end(int status) {
    if (std::exchange(ending_, true)) {
        co_return;
    }
    setCongested(false);
    co_await endProcesses();
    for (auto& reader : output_) {
        if (reader) {
            reader->drain();
        }
    }
    for (const char* suffix : {handshake::forwardingSuffix, handshake::detachedSuffix, handshake::lostSuffix,
                               handshake::reachedSuffix}) {
        ::unlink((contactFile_ + suffix).c_str());
    }
    finished_.resolve(status);
}

// The launcher is told to end first, so that it can end its ranks on other hosts and remove its files.
Task<> Supervisor::endProcesses() {
    if (launcher_) {
        launcher_.reset();
        io::signalDescendants(SIGTERM);
        for (auto waited = 0ms; waited < durations::launcherEnds && io::hasDescendants();
             waited += durations::descendantsPoll) {
            co_await loop_.sleep(durations::descendantsPoll);
            // Open MPI's mpirun sleeps twice for a second over ranks that are dead already, unless a signal
            // comes.
            io::signalDescendants(SIGCHLD);
        }
    }
    for (auto waited = 0ms; waited < durations::descendantsDie && io::hasDescendants();
         waited += durations::descendantsPoll) {
        io::signalDescendants(SIGKILL);
        co_await loop_.sleep(durations::descendantsPoll);
    }
}

} // namespace rankdbg::launcher
