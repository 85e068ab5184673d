#include "session/launch/startup.hpp"

#include "base/text.hpp"
#include "io/process.hpp"
#include "session/engine.hpp"

#include "base/durations.hpp"
#include <fmt/core.h>

namespace rankdbg::session {

Startup::Startup(Engine& engine)
    : engine_(engine), worlds_(engine.options, engine.emit), timer_(engine.loop) {}

bool Startup::awaitsRanks() const {
    return engine_.phase() == Phase::Starting && !becomingReady_;
}

void Startup::changed(const Groups<Label>& lost) {
    if (awaitsRanks() && !lost.empty()) {
        engine_.failToStart(
            fmt::format("Cannot debug {}. {}", lost.front().ranks.describe(), lost.front().value.value));
    }
    countAttached();
}

void Startup::launcherEnded(const wire::up::LauncherEnded& ended) {
    engine_.failToStart(ended.error ? *ended.error + " Check the launch line, and the modules that it needs."
                                    : explainEarlyEnd(ended.exit));
}

void Startup::searched() {
    const auto choice = worlds_.choice();
    if (!choice || !choice->arrived.intersects(choice->debugged)) {
        engine_.failToStart(
            !engine_.options.cores.empty()
                ? "No core is of a rank that --ranks names."
                : fmt::format(
                      "Found no MPI rank to debug on {}. The job may be between two programs: try again "
                      "while one runs.",
                      join(engine_.attachment->hosts(), ", ")));
        return;
    }
    if (const auto missing = choice->debugged - choice->arrived; !missing.empty()) {
        if (engine_.options.cores.empty()) {
            engine_.table.move(missing, RankState::Detached);
            engine_.emit(event::Notice{
                Severity::Warning, fmt::format("Did not find {} on {}: ended already, or on another host.",
                                               missing.describe(), join(engine_.attachment->hosts(), ", "))});
        } else { // most often only the ranks that crashed leave one
            engine_.table.reset(choice->debugged - missing, choice->size);
            engine_.emit(
                event::Notice{Severity::Info, fmt::format("There is no core of {}.", missing.describe())});
        }
        countAttached();
    }
}

void Startup::countAttached() {
    if (!awaitsRanks()) {
        return;
    }
    // A rank that dies here takes the launcher with it, whose words then explain the failure.
    watch();
    engine_.emit(event::Progress{engine_.table.in(RankState::Stopped).size(), engine_.table.all().size()});
    if (engine_.table.in(RankState::Starting).empty() && !engine_.table.live().empty()) {
        becomeReady();
    }
}

// A program that never calls MPI_Init would otherwise leave the user waiting without a word.
void Startup::watch() {
    const auto patience = engine_.options.timeout
                              ? std::min(*engine_.options.timeout, engine_.options.startTimeout)
                              : engine_.options.startTimeout;
    const auto explain = [this] {
        return worlds_.choice()
                   ? attachedSoFar() + '.'
                   : "No rank has returned from MPI_Init. " +
                         engine_.job.notes().whereLost().value_or(engine_.job.line().doubt.value_or(
                             "If the program does not get that far, use "
                             "--start-at main; if it has no MPI, use plain GDB."));
    };
    const auto firstWord = std::min<io::Duration>(
        engine_.job.line().doubt ? durations::stillWaitingInDoubt : durations::stillWaiting, patience);
    timer_.start(firstWord, [=, this] {
        if (firstWord < patience) {
            engine_.emit(event::Notice{Severity::Info, "Still waiting. " + explain()});
        }
        // A batch script may do hours of work first.
        if (engine_.options.batch && (!engine_.options.script || engine_.options.timeout) &&
            worlds_.others().empty()) {
            timer_.start(patience - firstWord, [=, this] {
                engine_.failToStart(fmt::format("Gave up after {:g} s. {} --start-timeout allows more time.",
                                                static_cast<double>(patience.count()) / 1000, explain()));
            });
        }
    });
}

wire::down::Verdict Startup::claimed(const wire::up::Claim& claim) {
    auto verdict = worlds_.admit(claim);
    const auto choice = worlds_.choice();
    if (engine_.phase() != Phase::Starting) {
        return verdict;
    }
    watch();
    if (choice && engine_.table.worldSize() == 0) {
        engine_.table.reset(choice->debugged, choice->size);
        if (const auto beyond = engine_.options.ranks.value_or(RankSet()) - choice->debugged;
            !beyond.empty()) {
            engine_.failToStart(fmt::format("--ranks names {}, but the job has only {}.", beyond.describe(),
                                            RankSet::firstN(choice->size).describe()));
        } else {
            engine_.emit(event::Progress{0, engine_.table.all().size()});
        }
    }
    return verdict;
}

Task<> Startup::becomeReady() {
    becomingReady_ = true;
    timer_.cancel();
    engine_.hosts = engine_.options.cores.empty() ? engine_.nodes.hosts()
                                                  : engine_.attachment->hostsOfCores(engine_.table.all());
    co_await engine_.output.flush();
    const auto program = worlds_.choice().value_or(WorldSelector::Choice()).path;
    engine_.sources.beginRun(program);
    const wire::query::ListLibraries libraries;
    const auto first = engine_.table.live().empty() ? RankSet() : RankSet(engine_.table.live().front());
    const auto loaded = (co_await engine_.nodes.ask(first, libraries)).names;
    engine_.sources.addLibraries(loaded);
    engine_.browser.learn(program, loaded);
    co_await copySources(first);
    for (const auto& setting : engine_.gdbSettings) {
        co_await engine_.nodes.tell(engine_.table.all(), setting);
    }
    if (const wire::query::SetSuppressions all{engine_.options.suppressions}; !all.suppressions.empty()) {
        co_await engine_.nodes.ask(engine_.table.live(), all);
    }
    co_await engine_.breakpoints.install();
    engine_.emit(event::Ready{engine_.table.all(), engine_.table.worldSize(), engine_.hosts});
    engine_.announceSettings();
    co_await engine_.control.publish();
    RankSet blind;
    bool python = false;
    for (const auto& [ranks, stop] : engine_.table.lastStops()) {
        blind |= stop.place.line || !engine_.options.cores.empty() ? RankSet() : ranks;
        const auto function = stop.place.function.value_or("");
        python = python || (!stop.place.line && (function.starts_with("Py") || function.starts_with("_Py")));
    }
    if (python && !blind.empty()) {
        engine_.emit(
            event::Notice{Severity::Warning, "rankdbg shows Python's lines only for CPython 3.11 to 3.14."});
    } else if (!blind.empty()) {
        engine_.emit(event::Notice{
            Severity::Warning,
            fmt::format("The program of {} has no debug information where it stopped, so lines and "
                        "variables are unknown there. Compile it with -g, best with -O0.",
                        blind.describe())});
    }
    becomingReady_ = false;
    engine_.started();
}

Task<> Startup::copySources(RankSet rank) {
    const wire::query::CopySources query;
    const auto found = co_await engine_.nodes.ask(rank, query);
    Result<> kept;
    for (const auto& [ranks, copies] : found.groups) {
        for (std::size_t i = 0; copies && kept && i < std::min(copies->paths.size(), copies->texts.size());
             ++i) {
            kept = engine_.sources.addCopy(copies->paths[i], copies->texts[i]);
        }
    }
    if (!kept) {
        engine_.emit(event::Notice{Severity::Warning,
                                   "The container's sources cannot be shown. " + kept.error().message});
    }
}

std::string Startup::attachedSoFar() const {
    return fmt::format("{} of {} ranks were attached, but not {}",
                       engine_.table.all().size() - engine_.table.in(RankState::Starting).size(),
                       engine_.table.all().size(), engine_.table.in(RankState::Starting).describe());
}

std::string Startup::explainEarlyEnd(const Exit& exit) const {
    const auto what =
        fmt::format("{} ended with {}", baseName(engine_.job.line().argv.front()), io::describe(exit));
    if (worlds_.choice()) {
        return fmt::format("{} while the job was starting. {}. Its output says why.", what, attachedSoFar());
    }
    if (const auto others = worlds_.others(); !others.empty()) {
        return fmt::format(
            "{} without starting the MPI program that --program and --nth choose. It started: {}.", what,
            join(others, ", "));
    }
    const auto& notes = engine_.job.notes();
    const auto advice = notes.whereLost().value_or(engine_.job.line().doubt.value_or(
        exit.clean() ? notes.howFar() +
                           " Only MPI programs can be debugged. If MPI is linked statically, or a container "
                           "clears the environment, put `rankdbg-rank` before the program; to stop before "
                           "MPI_Init, use --start-at main."
                     : "Its output says why. If the program itself fails that early, use --start-at main."));
    return fmt::format("{} before any rank had returned from MPI_Init. {}", what, advice);
}

} // namespace rankdbg::session
