// A run's start: from the launch, or the attach, until every rank is held or it is clear why not.

#include "session/engine.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

using namespace std::chrono_literals;

void Engine::start() {
    hangs.watch();
    if (options.attachJob || options.attachPid || !options.cores.empty()) {
        attachment.emplace(
            loop, options, nodes, emit,
            Attachment::Listener{[this] { searched(); }, [this](const auto& why) { failToStart(why); }});
    }
    if (const auto started = attachment ? attachment->start() : job.submit(); !started) {
        failToStart(started.error().message);
    }
    // Only now, so that the job inherits the user's own limit.
    shellLimits = io::limitsOf(::getpid());
    io::allowManyFiles();
}

Task<Result<>> Engine::restart() {
    if (attachment) {
        co_return fail("A job that was attached to is not ours to restart.");
    }
    if (job.over() || !nodes.hasSupervisor()) {
        co_return fail("The job has ended, and its allocation with it. Start a new session.");
    }
    co_await output.flush();
    phase_ = Phase::Starting;
    launched_ = false;
    restarted_ = true;
    co_await nodes.dismissAgents(false);
    control.forget();
    table.reset({}, 0);
    worlds_.reset();
    launcherExit_.reset();
    listed.reset();
    lastHistory = 0; // the values were kept by the ranks
    if (phase_ == Phase::Starting) {
        launch();
    }
    if (co_await waiter.untilOrAbandoned([this] { return phase_ != Phase::Starting; }) != WaitEnd::Done &&
        !becomingReady_) {
        failToStart("The restart was broken off.");
    }
    co_await waiter.until([this] { return phase_ != Phase::Starting; });
    co_return table.live().empty() ? fail("The program did not start again. Mend it, and `restart`.")
                                   : Result<>();
}

void Engine::searched() {
    const auto choice = worlds_.choice();
    if (!choice || !choice->arrived.intersects(choice->debugged)) {
        failToStart(
            !options.cores.empty()
                ? "No core is of a rank that --ranks names."
                : fmt::format(
                      "Found no MPI rank to debug on {}. The job may be between two programs: try again "
                      "while one runs.",
                      join(attachment->hosts(), ", ")));
        return;
    }
    if (const auto missing = choice->debugged - choice->arrived; !missing.empty()) {
        if (options.cores.empty()) {
            table.move(missing, RankState::Detached);
            emit(event::Notice{Severity::Warning,
                               fmt::format("Did not find {} on {}: ended already, or on another host.",
                                           missing.describe(), join(attachment->hosts(), ", "))});
        } else { // most often only the ranks that crashed leave one
            table.reset(choice->debugged - missing, choice->size);
            emit(event::Notice{Severity::Info, fmt::format("There is no core of {}.", missing.describe())});
        }
        countAttached();
    }
}

void Engine::countAttached() {
    if (phase_ != Phase::Starting || becomingReady_) {
        return;
    }
    // A rank that dies here takes the launcher with it, whose words then explain the failure.
    watchStart();
    emit(event::Progress{table.in(RankState::Stopped).size(), table.all().size()});
    if (table.in(RankState::Starting).empty() && !table.live().empty()) {
        becomeReady();
    }
}

void Engine::launch() {
    job.launch();
    if (options.input >= 0 && job.scheduled()) {
        input_.start(options.input);
    }
    watchStart();
}

// A program that never calls MPI_Init would otherwise leave the user waiting without a word.
void Engine::watchStart() {
    const auto patience =
        options.timeout ? std::min(*options.timeout, options.startTimeout) : options.startTimeout;
    const auto explain = [this] {
        return worlds_.choice()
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
        if (options.batch && (!options.script || options.timeout) && worlds_.others().empty()) {
            startWatch_.start(patience - firstWord, [=, this] {
                failToStart(fmt::format("Gave up after {:g} s. {} --start-timeout allows more time.",
                                        static_cast<double>(patience.count()) / 1000, explain()));
            });
        }
    });
}

wire::down::Verdict Engine::claimed(const wire::up::Claim& claim) {
    auto verdict = worlds_.admit(claim);
    const auto choice = worlds_.choice();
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

Task<> Engine::becomeReady() {
    becomingReady_ = true;
    startWatch_.cancel();
    hosts = options.cores.empty() ? nodes.hosts() : attachment->hostsOfCores(table.all());
    co_await output.flush();
    sources.beginRun(programPath());
    const wire::Query libraries = wire::query::ListLibraries{};
    const auto first = table.live().empty() ? RankSet() : RankSet(table.live().front());
    sources.addLibraries((co_await nodes.ask(first, libraries)).names);
    for (const auto& setting : gdbSettings) {
        co_await nodes.ask(table.all(), setting);
    }
    co_await breakpoints.install();
    emit(event::Ready{table.all(), table.worldSize(), hosts});
    announceSettings();
    co_await control.publish();
    RankSet blind;
    for (const auto& [ranks, stop] : table.lastStops()) {
        blind |= stop.place.line || !options.cores.empty() ? RankSet() : ranks;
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
    if (worlds_.choice()) {
        return fmt::format("{} while the job was starting. {}. Its output says why.", what, attachedSoFar());
    }
    if (const auto others = worlds_.others(); !others.empty()) {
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

void Engine::failToStart(const std::string& why) {
    if (phase_ == Phase::Starting) {
        phase_ = Phase::Failed;
        startWatch_.cancel();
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

} // namespace rankdbg::session
