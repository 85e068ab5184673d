#include "dap/session/lifecycle.hpp"

#include "base/durations.hpp"
#include "base/signal_names.hpp"
#include "base/text.hpp"
#include "dap/stops/stop_reasons.hpp"
#include "io/process.hpp"

#include <csignal>
#include <cstring>
#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

constexpr int defaultThreadLimit = 32;

// As a shell gives it.
int statusOf(const Exit& exit) {
    const auto number = signalNumber(exit.signal.value_or(""));
    return number ? 128 + *number : exit.code.value_or(1);
}

// That of the first rank that failed.
int exitCodeOf(const client::Job& job) {
    const auto failed = std::ranges::find_if(job.statuses, [](const auto& group) {
        return group.value.state == RankState::Exited && !group.value.exit.clean();
    });
    return failed == job.statuses.end() ? 0 : statusOf(failed->value.exit);
}

} // namespace

void Lifecycle::initialize(const request::Initialize& abilities) {
    context_.editor.abilities = abilities;
    phase_ = Phase::Idle;
    offerTimer_.start(durations::offerWithoutLaunch, [this] { offerConfiguration(); });
}

void Lifecycle::offerConfiguration() {
    if (!std::exchange(offered_, true)) {
        context_.editor.tell("initialized");
    }
}

void Lifecycle::configure() {
    if (!std::exchange(configured_, true) && phase_ == Phase::Ready) {
        requests_.runNext([this] { return begin(); });
    }
}

// It changes nothing if the configuration is wrong.
Result<> Lifecycle::adopt(Configuration wanted, bool attach) {
    for (const auto& warning : wanted.misspelt) {
        context_.editor.say(warning, "important");
    }
    return planLaunch(std::move(wanted), attach, defaults_).map([this](const LaunchPlan& plan) {
        plan_ = plan;
        const auto& settings = plan.configuration;
        context_.sources.setMap(settings.sourceMap);
        context_.threads.limit = settings.threadLimit.value_or(defaultThreadLimit);
        context_.threads.alwaysShown = plan.alwaysShown;
        context_.stops.eachThread = settings.stopEachThread;
        context_.stops.never = context_.editorBreakpoints.refused = settings.noDebug && !plan.attach;
        context_.consoleBreakpoints.shown = settings.showConsoleBreakpoints;
        context_.stepOneRank = settings.step == "rank";
    });
}

Task<Result<>> Lifecycle::launch(Configuration wanted, bool attach) {
    offerTimer_.cancel();
    if (const auto adopted = adopt(std::move(wanted), attach); !adopted) {
        co_return adopted;
    }
    co_return co_await open();
}

// Ends when the session has accepted its arguments. The queue and the attach follow as progress.
Task<Result<>> Lifecycle::open() {
    if (const auto opened = context_.session.open(plan_.command); !opened) {
        co_return opened;
    }
    openCommand_ = plan_.command;
    phase_ = Phase::Starting;
    complaints_.clear();
    context_.editor.beginProgress(plan_.attach ? "Attaching" : "Starting the job");
    const auto accepted = accepted_.emplace();
    acceptTimer_.start(durations::answerLaunch, [accepted] { accepted.resolve(); });
    auto waiting = accepted.task();
    auto result = co_await waiting;
    accepted_.reset();
    if (result) {
        context_.editor.say(join(complaints_, "\n"), "stderr");
    }
    co_return result;
}

// Once the ranks stand at their first stop and the editor has sent its breakpoints.
Task<> Lifecycle::begin() {
    if (phase_ != Phase::Ready || begun_) {
        co_return;
    }
    const bool cores = !plan_.configuration.cores.empty();
    if (cores) { // which cannot run on
        for (const auto& filter : exceptionFilters()) {
            context_.stops.filters.emplace(filter.filter);
        }
    }
    co_await context_.editorBreakpoints.install();
    if (context_.stops.never || (!cores && !plan_.configuration.stopOnEntry.value_or(plan_.attach))) {
        auto resuming = context_.session.ask(command::Resume{.background = true}, context_.job.ranks);
        co_await resuming;
        context_.stops.continuing = context_.job.running();
    }
    begun_ = true;
}

Result<> Lifecycle::restart(std::optional<Configuration> wanted) {
    if (wanted) {
        if (auto adopted = adopt(std::move(*wanted), plan_.attach); !adopted) {
            return adopted;
        }
    }
    requests_.runNext([this] { return runAgain(); });
    return {};
}

Task<> Lifecycle::runAgain() {
    if (phase_ != Phase::Ready) {
        co_return;
    }
    phase_ = Phase::Starting;
    begun_ = false;
    context_.frames.forget(context_.job.ranks);
    context_.session.client().beginRestart();
    context_.stops.clear();
    context_.editorBreakpoints.withdraw();
    if (plan_.command == openCommand_ && !plan_.attach && !context_.job.ended()) {
        context_.editor.beginProgress("Restarting the program");
        auto restarting = context_.session.ask(command::Restart());
        const auto result = co_await restarting;
        if (!result.ok() && phase_ == Phase::Starting) { // the allocation is worth another try
            phase_ = Phase::Ready;
            context_.editor.endProgress();
            context_.editor.say(result.error().message, "important");
        }
        co_return;
    }
    auto replacing = replaced_.emplace().task();
    context_.session.client().quit();
    co_await replacing;
    if (phase_ == Phase::Starting) {
        if (const auto opened = co_await open(); !opened) {
            context_.editor.say(opened.error().message, "important");
            phase_ = Phase::Ended;
            context_.editor.tell("terminated");
        }
    }
}

void Lifecycle::end() {
    if (!context_.session.isOpen()) {
        return;
    }
    phase_ = Phase::Ending;
    context_.consoleBreakpoints.removeAll(); // now, since the editor may not wait for the end
    context_.session.client().quit();
}

void Lifecycle::note(const Event& event) {
    const auto* state = std::get_if<event::Job>(&event);
    if (accepted_ && (client::isAnyOf<event::Progress, event::Ready>(event) ||
                      (state != nullptr && state->state != JobState::Ended))) {
        accepted_->resolve();
    }
    if (const auto* notice = std::get_if<event::Notice>(&event);
        notice != nullptr && notice->severity == Severity::Error) {
        complained(notice->text, "important");
    }
}

void Lifecycle::settled() {
    if (phase_ != Phase::Starting || context_.job.ranks.empty()) {
        return;
    }
    phase_ = Phase::Ready;
    context_.editor.endProgress();
    offerConfiguration();
    if (configured_) {
        requests_.runNext([this] { return begin(); });
    }
}

void Lifecycle::complained(const std::string& text, const char* category) {
    if (trim(text).empty() || text.starts_with("`rankdbg --help`")) {
        return;
    }
    if (phase_ == Phase::Starting) {
        complaints_.push_back(withSettingNames(text));
    }
    if (!accepted_) {
        context_.editor.say(withSettingNames(text), category);
    }
}

void Lifecycle::ranksEnded() {
    // A batch script may have more to do, which ending the session would cancel.
    if (plan_.configuration.keepSession.value_or(plan_.configuration.script.has_value())) {
        context_.editor.say("The ranks have ended. Restart runs the program again, and Stop ends the job.");
        return;
    }
    phase_ = Phase::Ending;
    context_.session.client()
        .hangUp(); // with no `quit`, the launcher gets a moment to pass on the last output
}

void Lifecycle::closed(const Exit& exit) {
    context_.editor.endProgress();
    context_.consoleBreakpoints.removeAll();
    const auto before = phase_;
    const auto replaced = std::exchange(replaced_, std::nullopt);
    if (replaced && before == Phase::Starting) {
        replaced->resolve();
        return;
    }
    const auto why = before == Phase::Ending ? "cancelled"
                     : complaints_.empty() ? fmt::format("{} ended with {}.", baseName(openCommand_.front()),
                                                         io::describe(exit))
                                           : join(complaints_, "\n");
    if (accepted_ && before == Phase::Starting) {
        phase_ = Phase::Idle;
        accepted_->resolve(fail(why));
        return;
    }
    phase_ = Phase::Ended;
    if (accepted_) {
        accepted_->resolve(fail(why));
    }
    if (replaced) {
        replaced->resolve();
    }
    if (before == Phase::Ready || (before == Phase::Starting && complaints_.empty())) {
        context_.editor.say(fmt::format("The session is gone: {} ended with {}.",
                                        baseName(openCommand_.front()), io::describe(exit)),
                            "important");
    }
    if (before == Phase::Starting || (!context_.job.ranks.empty() && !context_.job.anyLives())) {
        context_.editor.tell("exited", news::Exited{before == Phase::Starting ? exit.code.value_or(1)
                                                                              : exitCodeOf(context_.job)});
    }
    context_.editor.tell("terminated");
}

} // namespace rankdbg::dap
