#include "session/engine.hpp"

#include "base/text.hpp"
#include "io/process.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

Emit presenting(SourceFinder& sources, Emit sink) {
    return [&sources, sink = std::move(sink)](const Event& event) {
        // These are many or large, and name no place.
        if (std::holds_alternative<event::Output>(event) || std::holds_alternative<event::Watch>(event) ||
            std::holds_alternative<event::Trace>(event)) {
            sink(event);
            return;
        }
        auto shown = event;
        sources.present(shown);
        sink(shown);
    };
}

} // namespace

Engine::Engine(io::Loop& loop, Options chosen, Emit sink)
    : loop(loop), options(std::move(chosen)), sources(options), emit(presenting(sources, std::move(sink))),
      waiter(loop), names(table),
      nodes(loop, waiter,
            {.onSupervisor = [this] { launch(); },
             .onSupervisorLost = [this] { job.supervisorLost(); },
             .onLaunching = [this] { launched_ = true; },
             .onInputTaken = [this] { input_.taken(); },
             .onSearched = [this] { attachment->hostSearched(); },
             .onLauncherEnded = [this](const wire::up::LauncherEnded& ended) { launcherEnded(ended); },
             .onClaim = [this](const wire::up::Claim& claim) { return claimed(claim); },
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
             .onOutOfFiles = [this](const std::string& why) { failToStart(why); }}),
      output(loop, nodes, emit), breakpoints(nodes, table, emit), watches(nodes, options.mostValues, emit),
      control({loop, waiter, nodes, table, breakpoints, watches, output}, options, emit),
      job(loop, options, nodes, emit, [this](const std::string& why) { jobOver(why); }),
      worlds_(options, emit), input_(loop, nodes), startWatch_(loop) {}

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
    countAttached();
}

Task<> Engine::launcherEnded(wire::up::LauncherEnded ended) {
    if (!launched_) {
        co_return; // of the run before a restart
    }
    co_await output.flush();
    if (!launched_) {
        co_return;
    }
    launcherExit_ = ended.exit;
    waiter.notify();
    if (phase_ == Phase::Starting && !becomingReady_) {
        failToStart(ended.error ? *ended.error + " Check the launch line, and the modules that it needs."
                                : explainEarlyEnd(ended.exit));
    } else if (phase_ == Phase::Ready && ended.exit.clean() && job.scheduled() && !options.batch) {
        emit(event::Notice{Severity::Info,
                           "The program has ended. The allocation is kept for `restart` until you quit."});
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
        nodes.dismissAgents(false);
    }
    waiter.notify();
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
