#include "cli/driver.hpp"

#include "api/json.hpp"
#include "base/durations.hpp"
#include "cli/report/wording.hpp"
#include "cli/terminal/prompt.hpp"
#include "io/streams.hpp"

namespace rankdbg::cli {
namespace {

void runOurs(Driver& driver, const std::string& command) {
    driver.run(script::parseStatement(command).map([](auto one) { return script::Script{std::move(one)}; }),
               false);
}

Task<event::CommandResult> continueAll(Driver& driver) {
    const Request request{command::Resume{}};
    const auto result = co_await driver.interpreter().runCommand(request, "continue");
    driver.tell(result);
    co_return result;
}

// Runs the job to its end, or shows where it crashed or hung.
void runUnattended(Driver& driver, session::Session& session) {
    auto running = continueAll(driver);
    if (!driver.await([&] { return running.done(); })) {
        return;
    }
    const auto result = running.take();
    const bool stacksShown = result.error && result.as<reply::Waited>() != nullptr &&
                             result.as<reply::Waited>()->groups; // as in a deadlock
    if (session.anyRankLives() && !stacksShown) {
        runOurs(driver, "interrupt");
        runOurs(driver, "where");
    }
}

void runFromPipe(Driver& driver) {
    std::deque<std::string> lines;
    bool ended = false;
    io::LineSplitter splitter([&](std::string_view line) { lines.emplace_back(line); });
    std::optional<io::Reader> input;
    const auto open = [&] {
        ended = false;
        input.emplace(
            driver.loop(), io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { splitter.feed(bytes); },
            [&] {
                splitter.finish();
                ended = true;
            });
    };
    open();
    script::Reader reader;
    while (driver.await([&] { return ended || !lines.empty(); })) {
        if (lines.empty() && inBackground() && driver.awaitForeground()) { // the terminal has refused a read
            open();
            continue;
        }
        if (lines.empty()) {
            break;
        }
        const auto line = std::move(lines.front());
        lines.pop_front();
        reader.feed(line);
        if (!reader.open()) {
            driver.run(reader.take(), true, script::commandOf(line));
        }
    }
    driver.run(reader.take(), true);
}

} // namespace

bool inBackground() {
    const auto foreground = ::tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != ::getpgrp();
}

Driver::Driver(const Arguments& arguments)
    : target_((arguments.savedReport ? savedReport : liveJob)(
          loop_, arguments,
          {.onEvent =
               [this](const Event& event) {
                   show(event);
                   interpreter_.observe(event);
               },
           .onSnapshot = [this](const session::Snapshot& snapshot) { showSnapshot(snapshot); }})),
      interpreter_(loop_, *target_,
                   {.onResult = [this](const Event& result) { tell(result); },
                    .ending = [this] { return mustEnd(); }}) {
    if (!arguments.json) {
        text_.emplace(console_);
    }
    if (auto* session = target_->live(); session != nullptr && keepsOutput(arguments)) {
        text_->standAside(arguments.session.batch && arguments.script.empty());
        session->tapLauncher([this](const Event& event) {
            const auto& output = std::get<event::Output>(event);
            console_.writeRaw(output.text, output.stream);
        });
    }
    for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGQUIT}) {
        // Under nohup a hang-up is not meant for us.
        if (std::signal(signal, SIG_IGN) != SIG_IGN || signal != SIGHUP) {
            loop_.onSignal(signal, [this, signal] { signal_ = signal_.value_or(signal); });
        }
    }
    loop_.onSignal(SIGXFSZ, [] {}); // the write fails instead, and the console says why
    // A session that the terminal has stopped would neither serve its job nor hear SIGTERM.
    sigset_t fromTerminal;
    ::sigemptyset(&fromTerminal);
    ::sigaddset(&fromTerminal, SIGTTIN);
    ::sigaddset(&fromTerminal, SIGTTOU);
    ::sigprocmask(SIG_BLOCK, &fromTerminal, nullptr);
    if (!arguments.session.hosted) {
        show(event::Hello{});
    }
}

bool Driver::await(const std::function<bool()>& condition) {
    loop_.runUntil([&] { return mustEnd() || condition(); });
    return !mustEnd();
}

bool Driver::awaitForeground() {
    if (inBackground()) {
        console_.write(
            "rankdbg: The session is in the background, where it cannot read commands. Bring it back with "
            "`fg`, or start it with --batch.",
            Stream::Stderr);
    }
    while (inBackground()) { // nothing announces `fg` to a process that runs
        const auto pause = loop_.sleep(durations::foregroundPoll);
        if (!await([&] { return pause.done(); })) {
            return false;
        }
    }
    return true;
}

void Driver::run(Result<script::Script> script, bool scripted, const std::string& text) {
    if (mustEnd()) {
        return;
    }
    if (!script) {
        misread_ = misread_ || scripted;
        auto result = resultOf(Error{script.error().message, ErrorKind::Invalid});
        result.command = text;
        tell(result);
        return;
    }
    const auto running = interpreter_.run(std::move(*script), scripted);
    await([&] { return running.done(); });
}

void Driver::tell(const Event& result) {
    // A command that the end of the session cut short has nothing to say to a reader.
    if (!text_ || !finishing_) {
        show(result);
    }
    if (!finishing_) {
        target_->record(result);
    }
}

void Driver::show(const Event& event) {
    if (text_) {
        text_->show(event);
    } else if (const auto* result = std::get_if<event::CommandResult>(&event)) {
        console_.put(encodeScriptResult(*result) + '\n');
    } else {
        console_.put(encodeEvent(event) + '\n');
    }
}

void Driver::showSnapshot(const session::Snapshot& snapshot) {
    text_ ? console_.write(report::snapshotText(snapshot)) : console_.put(report::toJsonLine(snapshot));
}

void Driver::showResult(const event::CommandResult& result, const std::optional<std::string>& id) {
    console_.put(encodeResult(result, id) + '\n');
}

void Driver::breakOff() {
    interpreter_.breakOff();
    if (auto* session = target_->live()) {
        session->breakOff();
    }
}

int Driver::finish() {
    const Ending ending{console_.broken() ? signal_.value_or(SIGPIPE) : signal_,
                        misread_ || interpreter_.anyFailed() || console_.lostOutput()};
    finishing_ = true;
    interpreter_.breakOff();
    const int status = loop_.run(target_->close(ending));
    console_.endLine(false);
    return signal_ || console_.broken() ? 128 + signal_.value_or(SIGPIPE) : status;
}

int runCommands(const Arguments& arguments, const script::Script& script) {
    Driver driver(arguments);
    auto* session = driver.target().live();
    const bool batch = arguments.session.batch;
    const bool atTerminal = !batch && ::isatty(STDIN_FILENO) != 0;
    const auto started = driver.target().start();
    if (!driver.await([&] { return started.done(); })) {
        return driver.finish();
    }
    if (!batch) {
        driver.onCtrlC([&] { driver.breakOff(); });
    }
    driver.run(script, true);
    if (batch && script.empty() && session == nullptr) {
        runOurs(driver, arguments.reports.empty() && !arguments.junit ? "snapshot" : "failures");
    } else if (batch && script.empty() && !arguments.session.cores.empty()) {
        runOurs(driver, "where");
    } else if (batch && script.empty()) {
        runUnattended(driver, *session);
    } else if (atTerminal && !arguments.json && ::isatty(STDOUT_FILENO) != 0) {
        if (driver.awaitForeground()) {
            runPrompt(driver);
        }
    } else if (!batch) {
        runFromPipe(driver);
    }
    if (!atTerminal && session != nullptr) {
        const auto launcher = session->awaitLauncher();
        driver.await([&] { return launcher.done(); });
    }
    return driver.finish();
}

} // namespace rankdbg::cli
