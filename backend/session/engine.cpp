#include "session/engine.hpp"

#include "io/process.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

using namespace std::chrono_literals;

Engine::Engine(io::Loop& loop, Options chosen, Emit sink)
    : loop(loop), options(std::move(chosen)), emit(std::move(sink)), waiter(loop), names(table),
      fleet(loop, waiter,
            {.onSupervisor = [this] { launch(); },
             .onSupervisorLost = [this] { job.supervisorLost(); },
             .onLauncherEnded = [this](const wire::up::LauncherEnded& ended) { launcherEnded(ended); },
             .onClaim = [this](const wire::up::Claim& claim) { return claimed(claim); },
             .onChanges = [this](wire::up::Changes changes) { changed(std::move(changes)); },
             .onOutput =
                 [this](event::Output text) {
                     if (phase_ != Phase::Closing && phase_ != Phase::Failed) {
                         output.add(std::move(text));
                     }
                 }}),
      output(loop, fleet, emit), breakpoints(fleet, table, emit), watches(fleet, emit),
      control({loop, waiter, fleet, table, breakpoints, watches}, options, emit),
      job(loop, options, fleet, emit, [this](const std::string& why) { jobOver(why); }),
      rollCall_(options, emit), startWatch_(loop) {}

void Engine::start() {
    if (const auto submitted = job.submit(); !submitted) {
        failToStart(submitted.error().message);
    }
}

void Engine::launch() {
    job.launch();
    watchStart();
}

// A program that never calls MPI_Init would otherwise leave the user waiting without a word.
void Engine::watchStart() {
    const auto patience =
        options.timeout ? std::min(*options.timeout, options.startTimeout) : options.startTimeout;
    const auto explain = [this] {
        return rollCall_.choice()
                   ? attachedSoFar() + '.'
                   : "No rank has returned from MPI_Init. " +
                         job.line().doubt.value_or("If the program does not get that far, use "
                                                   "--start-at main; if it has no MPI, use plain GDB.");
    };
    const auto firstWord = std::min<io::Duration>(job.line().doubt ? 2s : 10s, patience);
    startWatch_.start(firstWord, [=, this] {
        if (firstWord < patience) {
            emit(event::Notice{Severity::Info, "Still waiting. " + explain()});
        }
        // A batch script may do hours of work first.
        if (options.batch && (!options.script || options.timeout) && rollCall_.others().empty()) {
            startWatch_.start(patience - firstWord, [=, this] {
                failToStart(fmt::format("Gave up after {:g} s. {} --start-timeout allows more time.",
                                        static_cast<double>(patience.count()) / 1000, explain()));
            });
        }
    });
}

wire::down::Verdict Engine::claimed(const wire::up::Claim& claim) {
    auto verdict = rollCall_.admit(claim);
    const auto choice = rollCall_.choice();
    if (phase_ != Phase::Starting) {
        return verdict;
    }
    watchStart();
    if (choice && table.worldSize() == 0) {
        table.reset(choice->debugged, choice->size);
        if (const auto beyond = options.ranks.value_or(RankSet()) - choice->debugged; !beyond.empty()) {
            failToStart(fmt::format("--ranks names {}, but the job has only {}.", beyond.describe(),
                                    RankSet::firstN(choice->size).describe()));
        } else {
            emit(event::Progress{0, table.all().size()});
        }
    }
    return verdict;
}

void Engine::changed(wire::up::Changes changes) {
    const auto lost = changes.lost;
    control.record(std::move(changes));
    if (phase_ == Phase::Ready) {
        control.settle();
    }
    if (phase_ != Phase::Starting || becomingReady_) {
        return;
    }
    if (!lost.empty()) {
        failToStart(
            fmt::format("Cannot debug {}. {}", lost.front().ranks.describe(), *lost.front().value.error));
        return;
    }
    // A rank that dies here takes the launcher with it, whose words then explain the failure.
    watchStart();
    emit(event::Progress{table.in(RankState::Stopped).size(), table.all().size()});
    if (table.in(RankState::Starting).empty() && !table.live().empty()) {
        becomeReady();
    }
}

Task<> Engine::becomeReady() {
    becomingReady_ = true;
    startWatch_.cancel();
    hosts = fleet.hosts();
    co_await output.flush();
    co_await breakpoints.install();
    emit(event::Ready{table.all(), table.worldSize(), hosts});
    announceSettings();
    co_await control.publish();
    RankSet blind;
    for (const auto& [ranks, stop] : table.lastStops()) {
        blind |= stop.place.line ? RankSet() : ranks;
    }
    if (!blind.empty()) {
        emit(event::Notice{
            Severity::Warning,
            fmt::format("The program of {} has no debug information where it stopped, so lines and "
                        "variables are unknown there. Compile it with -g, best with -O0.",
                        blind.describe())});
    }
    becomingReady_ = false;
    if (phase_ == Phase::Starting) {
        phase_ = Phase::Ready;
        control.settle();
    }
    waiter.notify();
}

std::string Engine::attachedSoFar() const {
    return fmt::format("{} of {} ranks were attached, but not {}",
                       table.all().size() - table.in(RankState::Starting).size(), table.all().size(),
                       table.in(RankState::Starting).describe());
}

std::string Engine::explainEarlyEnd(const Exit& exit) const {
    const auto what = fmt::format("{} ended with {}", baseName(job.line().argv.front()), io::describe(exit));
    if (rollCall_.choice()) {
        return fmt::format("{} while the job was starting. {}. Its output says why.", what, attachedSoFar());
    }
    if (const auto others = rollCall_.others(); !others.empty()) {
        return fmt::format(
            "{} without starting the MPI program that --program and --nth choose. It started: {}.", what,
            join(others, ", "));
    }
    const auto advice = job.line().doubt.value_or(
        exit.clean()
            ? "Only MPI programs can be debugged. If MPI is linked statically, put `rankdbg-rank` before "
              "the program; to stop before MPI_Init, use --start-at main."
            : "Its output says why. If the program itself fails that early, use --start-at main.");
    return fmt::format("{} before any rank had returned from MPI_Init. {}", what, advice);
}

Task<> Engine::launcherEnded(wire::up::LauncherEnded ended) {
    co_await output.flush();
    launcherExit_ = ended.exit;
    waiter.notify();
    if (phase_ == Phase::Starting && !becomingReady_) {
        failToStart(ended.error ? *ended.error + " Check the launch line, and the modules that it needs."
                                : explainEarlyEnd(ended.exit));
    } else if (phase_ == Phase::Ready && !ended.exit.clean()) {
        emit(event::Notice{
            Severity::Warning,
            fmt::format("{} ended with {}.", baseName(job.line().argv.front()), io::describe(ended.exit))});
    }
}

void Engine::jobOver(const std::string& why) {
    if (phase_ == Phase::Starting) {
        failToStart(why);
    } else if (phase_ == Phase::Ready) {
        emit(event::Notice{Severity::Warning, why});
        // A scheduler does not always reach every process of a job that it ends.
        changed({.lost = {{table.live(), Answer::failure("The job has ended.")}}});
        fleet.dismissAgents(false);
    }
    waiter.notify();
}

void Engine::failToStart(const std::string& why) {
    if (phase_ == Phase::Starting) {
        phase_ = Phase::Failed;
        startWatch_.cancel();
        emit(event::Notice{Severity::Error, why});
        waiter.notify();
    }
}

void Engine::announceSettings() {
    emit(event::Settings{names.focus(), control.stopMode(), watches.numbers()});
}

bool Engine::programFailed() const {
    return table.crashed() || (launcherExit_ && !launcherExit_->clean());
}

Task<bool> Engine::close(bool detach) {
    startWatch_.cancel();
    if (phase_ == Phase::Ready && !control.settled()) {
        co_await control.publish();
    }
    if (phase_ == Phase::Ready || phase_ == Phase::Starting) {
        co_await output.flush();
    }
    phase_ = Phase::Closing;
    waiter.notify();
    co_return co_await job.end(detach);
}

} // namespace rankdbg::session
