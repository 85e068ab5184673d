#include "session/engine.hpp"

#include "base/text.hpp"
#include "diagnosis/diagnose.hpp"
#include "io/process.hpp"

#include "io/files.hpp"
#include <fmt/core.h>

namespace rankdbg::session {

Emit Engine::presenting(Emit sink) {
    return [this, sink = std::move(sink)](const Event& event) {
        if (const auto* news = std::get_if<event::Job>(&event)) {
            lastJobEvent = *news;
        }
        // These are many or large, and name no place.
        if (std::holds_alternative<event::Output>(event) || std::holds_alternative<event::Watch>(event) ||
            std::holds_alternative<event::Trace>(event)) {
            sink(event);
            return;
        }
        auto shown = event;
        sources.presentAll(shown);
        sink(shown);
    };
}

Engine::Engine(io::Loop& loop, Options chosen, Emit sink)
    : loop(loop), options(std::move(chosen)), sources(options), emit(presenting(std::move(sink))),
      waiter(loop), names(table),
      nodes(loop, waiter,
            {.onSupervisor = [this] { launch(); },
             .onSupervisorLost = [this] { job.supervisorLost(); },
             .onLaunching = [this] { launched_ = true; },
             .onInputTaken = [this] { input_.taken(); },
             .onSearched = [this] { attachment->hostSearched(); },
             .onLauncherEnded = [this](const wire::up::LauncherEnded& ended) { launcherEnded(ended); },
             .onClaim = [this](const wire::up::Claim& claim) { return startup_.claimed(claim); },
             .onChanges = [this](wire::up::Changes changes) { changed(std::move(changes)); },
             .onOutput =
                 [this](event::Output text) {
                     if (launched_ && phase_ != Phase::Closing && phase_ != Phase::Failed) {
                         if (launcherTap && text.ranks.empty()) {
                             launcherTap(text);
                         }
                         output.add(std::move(text));
                     }
                 },
             .onOutOfFiles = [this](const std::string& why) { failToStart(why); },
             .onNotice = [this](const event::Notice& notice) { emit(notice); }}),
      output(loop, nodes, emit), breakpoints(nodes, table, emit), watches(nodes, options.mostValues, emit),
      control({loop, waiter, nodes, table, breakpoints, watches, output,
               [this](Groups<Stop>& stops) { return hangs.explainMpiErrors(stops); }, findings},
              options, emit),
      job(loop, options, nodes, emit, [this](const std::string& why) { jobOver(why); }), input_(loop, nodes) {
}

void Engine::start() {
    if (const auto named = programsNamedBy(options); !named.empty()) {
        sources.beginRun(named.front());
    }
    if (options.browse) {
        return;
    }
    hangs.watch();
    if (options.attachJob || options.attachPid || !options.cores.empty()) {
        attachment.emplace(loop, options, nodes, emit,
                           Attachment::Listener{[this] { startup_.searched(); },
                                                [this](const auto& why) { failToStart(why); }});
    }
    if (const auto started = attachment ? attachment->start() : job.submit(); !started) {
        failToStart(started.error().message);
    }
    // Only now, so that the job inherits the user's own limit.
    shellLimits = io::limitsOf(::getpid());
    io::allowManyFiles();
}

void Engine::launch() {
    job.launch();
    if (options.input >= 0 && job.scheduled()) {
        input_.start(options.input);
    }
    startup_.watch();
}

void Engine::started() {
    if (phase_ == Phase::Starting) {
        phase_ = Phase::Ready;
        control.settle();
    }
    waiter.notify();
}

void Engine::failToStart(const std::string& why) {
    if (phase_ == Phase::Starting) {
        phase_ = Phase::Failed;
        startup_.stopWatching();
        if (restarted_) { // the allocation is worth another try
            phase_ = Phase::Ready;
            launched_ = false;
            table.move(table.all(), RankState::Lost);
            control.forget();
            nodes.dismissAgents(false);
        }
        emit(event::Notice{Severity::Error, why});
        waiter.notify();
    }
}

Task<Result<>> Engine::restart(WaitLimit limit) {
    if (attachment) {
        co_return fail(ErrorKind::Invalid, "A job that was attached to is not ours to restart.");
    }
    if (job.over() || !nodes.hasSupervisor()) {
        co_return fail(ErrorKind::Exited,
                       "The job has ended, and its allocation with it. Start a new session.");
    }
    co_await output.flush();
    phase_ = Phase::Starting;
    launched_ = false;
    restarted_ = true;
    co_await nodes.dismissAgents(false);
    control.forget();
    table.reset({}, 0);
    findings.clear();
    startup_.reset();
    launcherExit_.reset();
    launcherKilled_ = false;
    failedBeforeKill_.reset();
    toldOfEarlyExit_ = false;
    listed.reset();
    lastHistory = 0; // the values were kept by the ranks
    if (phase_ == Phase::Starting) {
        launch();
    }
    co_await waiter.until([this] { return phase_ != Phase::Starting; }, limit);
    if (startup_.awaitsRanks()) {
        failToStart("The restart was broken off.");
    }
    co_await waiter.until([this] { return phase_ != Phase::Starting; });
    co_return table.live().empty()
        ? fail(ErrorKind::NotStarted, "The program did not start again. Mend it, and `restart`.")
        : Result<>();
}

Task<Result<>> Engine::kill() {
    if (attachment) {
        co_return fail(ErrorKind::Invalid, "A job that was attached to is not ours to end.");
    }
    if (table.live().empty()) {
        co_return fail(ErrorKind::Exited, "The program has ended already.");
    }
    co_await output.flush();
    failedBeforeKill_ = programFailed();
    launched_ = false;
    launcherExit_ = Exit{.code = 0};
    co_await nodes.dismissAgents(false);
    nodes.tellSupervisor(wire::down::Run{});
    wire::up::Changes ends;
    ends.exited.push_back({table.live(), Exit{.signal = "SIGKILL"}});
    control.record(std::move(ends));
    co_await control.publish();
    co_return Result<>();
}

void Engine::changed(wire::up::Changes changes) {
    const auto lost = changes.lost;
    for (auto& [ranks, stop] : changes.stopped) {
        // Open MPI 5 raises the error in the program's own call, and Open MPI 4 in a thread of its own.
        if (launcherKilled_ && (stop.cause == "mpi-error" || (stop.cause == "exit" && !stop.place.line))) {
            stop = {.reason = StopReason::Abort,
                    .place = stop.place.line ? stop.place : Place{.function = "MPI's own thread"},
                    .note = "MPI ends a rank whose launcher is gone. The program is not at fault.",
                    .cause = "launcher"};
        }
    }
    // Once a run: the launcher ends the job at the first, and a program may do so on every rank.
    if (!changes.unfinalized.empty() && !std::exchange(toldOfEarlyExit_, true)) {
        emit(event::Notice{Severity::Warning, diagnosis::explainEarlyExit(changes.unfinalized.front())});
    }
    for (const auto& [ranks, place] : options.checkMpi ? changes.unfinalized : Groups<Place>()) {
        const event::Finding finding{.kind = check::nameOfKind(check::Kind::InvalidArgument),
                                     .ranks = ranks,
                                     .text = "The rank has ended without calling MPI_Finalize.",
                                     .place = place,
                                     .count = ranks.size()};
        if (std::ranges::none_of(options.suppressions,
                                 [&](const Suppression& line) { return line.covers(finding); })) {
            changes.findings.push_back(finding);
        }
    }
    control.record(std::move(changes));
    if (phase_ == Phase::Ready) {
        control.settle();
    }
    startup_.changed(lost);
}

Task<> Engine::launcherEnded(wire::up::LauncherEnded ended) {
    if (!launched_) {
        co_return; // of the run before a restart
    }
    launcherKilled_ = ended.exit.signal && !table.live().empty();
    co_await output.flush();
    if (!launched_) {
        co_return;
    }
    launcherExit_ = ended.exit;
    waiter.notify();
    if (startup_.awaitsRanks()) {
        startup_.launcherEnded(ended);
    } else if (phase_ == Phase::Ready && ended.exit.clean() && job.scheduled() && !options.batch) {
        emit(event::Notice{Severity::Info,
                           "The program has ended. The allocation is kept for `restart` until you quit."});
    } else if (phase_ == Phase::Ready && !ended.exit.clean()) {
        emit(event::Notice{
            Severity::Warning,
            fmt::format("{} ended with {}.{}", baseName(job.line().argv.front()), io::describe(ended.exit),
                        launcherKilled_ && job.line().program != baseName(job.line().argv.front())
                            ? " The launcher was killed while ranks ran, and they cannot go on without it."
                            : "")});
    }
}

void Engine::jobOver(const std::string& why) {
    if (phase_ == Phase::Starting) {
        failToStart(why);
    } else if (phase_ == Phase::Ready) {
        emit(event::Notice{Severity::Warning, why});
        // A scheduler does not always reach every process of a job that it ends.
        changed({.lost = {{table.live(), {"The job has ended."}}}});
        nodes.dismissAgents(false);
    }
    waiter.notify();
}

void Engine::announceSettings() {
    emit(event::Settings{names.focus(), control.stopMode(), watches.numbers()});
}

bool Engine::programFailed() const {
    return failedBeforeKill_.value_or(table.crashed() || findings.anyError() ||
                                      (launcherExit_ && !launcherExit_->clean()));
}

bool Engine::killedAtLimit() const {
    return (programFailed() || !table.in(RankState::Lost).empty()) && job.reachedLimit();
}

Task<bool> Engine::close(bool detach) {
    startup_.stopWatching();
    if (phase_ == Phase::Ready && !control.settled()) {
        co_await control.publish();
    }
    if (phase_ == Phase::Ready || phase_ == Phase::Starting) {
        co_await output.flush();
    }
    findings.publishWarnings();
    co_await hangs.review();
    phase_ = Phase::Closing;
    waiter.notify();
    if (attachment) {
        co_await attachment->end(waiter);
        co_return true;
    }
    co_return co_await job.end(waiter, detach);
}

} // namespace rankdbg::session
