// The session's side: starting, restarting and ending it.

#include "dap/adapter.hpp"

#include "base/text.hpp"
#include "dap/session/launch.hpp"
#include "io/process.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

using namespace std::chrono_literals;

constexpr int defaultThreadLimit = 32;

} // namespace

// Gives the session's command. It changes nothing if the configuration is wrong.
Result<Words> Adapter::adopt(Configuration wanted, bool attach) {
    if (!wanted.remote && defaults_.remote) {
        wanted.remote = defaults_.remote;
        wanted.cwd = defaults_.cwd ? defaults_.cwd : wanted.cwd;
    }
    wanted.remoteRankdbg = wanted.remoteRankdbg ? wanted.remoteRankdbg : defaults_.remoteRankdbg;
    for (const auto& warning : wanted.misspelt) {
        editor.say(warning, "important");
    }
    const auto shown = RankSet::parse(wanted.showRanks.value_or(""));
    if (!shown) {
        return fail("\"showRanks\": " + shown.error().message);
    }
    if (wanted.threadLimit.value_or(1) < 1) {
        return fail("\"threadLimit\" must be 1 or more.");
    }
    if (wanted.step && wanted.step != "focus" && wanted.step != "rank") {
        return fail(R"("step" must be "focus" or "rank".)");
    }
    auto command = serveCommand(wanted, attach);
    if (command) {
        sources.setMap(wanted.sourceMap);
        stops.threadLimit = wanted.threadLimit.value_or(defaultThreadLimit);
        stops.alwaysShown = *shown;
        stops.eachThread = wanted.stopEachThread;
        breakpoints.showsConsole = wanted.showConsoleBreakpoints;
        stepOneRank = wanted.step == "rank";
        attached_ = attach;
        configuration_ = std::move(wanted);
    }
    return command;
}

Task<Result<>> Adapter::launch(Configuration wanted, bool attach) {
    offerTimer_.cancel();
    const auto command = adopt(std::move(wanted), attach);
    if (!command) {
        co_return fail(command.error());
    }
    command_ = *command;
    co_return co_await open();
}

// Ends when the session has accepted its arguments. The queue and the attach follow as progress.
Task<Result<>> Adapter::open() {
    if (const auto opened = link.open(command_); !opened) {
        co_return opened;
    }
    openCommand_ = command_;
    phase_ = Phase::Starting;
    jobEnded_ = false;
    complaints_.clear();
    editor.beginProgress(attached_ ? "Attaching" : "Starting the job");
    const auto accepted = accepted_.emplace();
    // dape gives up on a response after 10 s, which ssh or a busy scheduler can take.
    acceptTimer_.start(3s, [accepted] { accepted.resolve(); });
    auto waiting = accepted.task();
    auto result = co_await waiting;
    accepted_.reset();
    if (result) {
        editor.say(join(complaints_, "\n"), "stderr");
    }
    co_return result;
}

// Once the ranks stand at their first stop and the editor has sent its breakpoints.
Task<> Adapter::begin() {
    if (phase_ != Phase::Ready || begun_) {
        co_return;
    }
    const bool cores = !configuration_.cores.empty();
    if (cores) { // which cannot run on
        for (const auto& filter : exceptionFilters()) {
            stops.filters.emplace(filter.filter);
        }
    }
    co_await breakpoints.install();
    if (!cores && !configuration_.stopOnEntry.value_or(attached_)) {
        auto resuming = link.ask(command::Resume{.background = true}, job.all);
        co_await resuming;
        job.continuing = job.running;
    }
    begun_ = true;
}

Result<> Adapter::restart(std::optional<Configuration> wanted) {
    if (wanted) {
        const auto command = adopt(std::move(*wanted), attached_);
        if (!command) {
            return fail(command.error());
        }
        command_ = *command;
    }
    later(&Adapter::runAgain);
    return {};
}

Task<> Adapter::runAgain() {
    if (phase_ != Phase::Ready) {
        co_return;
    }
    phase_ = Phase::Starting;
    begun_ = false;
    frames.forget(job.all);
    const auto settings = std::exchange(job, {}).settings;
    job.settings = settings;
    stops.clear();
    breakpoints.withdraw();
    if (command_ == openCommand_ && !attached_ && !jobEnded_) {
        editor.beginProgress("Restarting the program");
        auto restarting = link.ask({command::Restart()});
        const auto result = co_await restarting;
        if (!result.ok && phase_ == Phase::Starting) { // the allocation is worth another try
            phase_ = Phase::Ready;
            editor.endProgress();
            editor.say(failureOf(result).message, "important");
        }
        co_return;
    }
    auto replacing = replaced_.emplace().task();
    link.ask({command::Quit()});
    link.hangUp();
    co_await replacing;
    if (phase_ == Phase::Starting) {
        if (const auto opened = co_await open(); !opened) {
            editor.say(opened.error().message, "important");
            phase_ = Phase::Ended;
            editor.tell("terminated");
        }
    }
}

void Adapter::end() {
    if (!link.isOpen()) {
        return;
    }
    phase_ = Phase::Ending;
    breakpoints.sessionEnds(); // now, since the editor may not wait for the end
    link.ask({command::Quit()});
    link.hangUp();
}

void Adapter::complained(const std::string& text, const char* category) {
    if (trim(text).empty() || text.starts_with("`rankdbg --help`")) {
        return;
    }
    if (phase_ == Phase::Starting) {
        complaints_.push_back(withSettingNames(text));
    }
    if (!accepted_) {
        editor.say(withSettingNames(text), category);
    }
}

void Adapter::ranksEnded() {
    // A batch script may have more to do, which ending the session would cancel.
    if (configuration_.keepSession.value_or(configuration_.script.has_value())) {
        editor.say("The ranks have ended. Restart runs the program again, and Stop ends the job.");
        return;
    }
    phase_ = Phase::Ending;
    link.hangUp(); // with no `quit`, the launcher gets a moment to pass on the last output
}

void Adapter::closed(const Exit& exit) {
    editor.endProgress();
    breakpoints.sessionEnds();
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
        editor.say(fmt::format("The session is gone: {} ended with {}.", baseName(openCommand_.front()),
                               io::describe(exit)),
                   "important");
    }
    if (before == Phase::Starting || (!job.all.empty() && job.live().empty())) {
        editor.tell("exited", news::Exited{before == Phase::Starting ? exit.code.value_or(1) : job.exitCode});
    }
    editor.tell("terminated");
    answerEnds();
}

} // namespace rankdbg::dap
