#include "cli/driver.hpp"

#include "cli/prompt.hpp"
#include "cli/script.hpp"
#include "io/streams.hpp"
#include "model/command_parser.hpp"
#include "model/json.hpp"

namespace rankdbg::cli {
namespace {

void runScripted(Driver& driver, std::string_view command) {
    if (const auto result = driver.run(command); result && !result->ok) {
        driver.commandFailed();
    }
}

// Runs the job to its end, or shows where it crashed or hung.
void runUnattended(Driver& driver) {
    const auto result = driver.run("continue");
    const bool stacksShown = result && result->error && result->groups; // as in a deadlock
    if (driver.session().anyRankLives() && !stacksShown) {
        driver.run("interrupt");
        driver.run("where");
    }
}

void runFromPipe(Driver& driver) {
    std::deque<std::string> lines;
    bool ended = false;
    io::LineSplitter splitter([&](std::string_view line) { lines.emplace_back(commandOf(line)); });
    io::Reader reader(
        driver.loop(), io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { splitter.feed(bytes); },
        [&] {
            splitter.finish();
            ended = true;
        });
    while (driver.await([&] { return ended || !lines.empty(); }) && !lines.empty()) {
        if (const auto line = lines.front(); !line.empty()) {
            runScripted(driver, line);
        }
        lines.pop_front();
    }
}

} // namespace

Driver::Driver(const Arguments& arguments)
    : session_(loop_, arguments.session, [this](const Event& event) { show(event); }) {
    if (!arguments.json) {
        text_.emplace(console_);
    }
    for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGQUIT}) {
        // Under nohup a hang-up is not meant for us.
        if (std::signal(signal, SIG_IGN) != SIG_IGN || signal != SIGHUP) {
            loop_.onSignal(signal, [this, signal] { signal_ = signal_.value_or(signal); });
        }
    }
    if (!arguments.session.hosted) {
        show(event::Hello{});
    }
}

bool Driver::await(const std::function<bool()>& condition) {
    const auto mustEnd = [this] { return signal_ || console_.broken() || session_.over(); };
    loop_.runUntil([&] { return mustEnd() || condition(); });
    return !mustEnd();
}

std::optional<event::CommandResult> Driver::run(std::string_view command) {
    if (!await([] { return true; })) {
        return std::nullopt;
    }
    auto running = session_.execute(parseCommand(command), std::string(command));
    if (!await([&] { return running.done(); })) {
        unfinished_ = running;
        return std::nullopt;
    }
    auto result = running.take();
    show(result);
    return result;
}

void Driver::show(const Event& event) {
    if (text_) {
        text_->show(event);
    } else {
        console_.put(encodeEvent(event) + '\n');
    }
}

void Driver::showResult(const event::CommandResult& result, const std::optional<std::string>& id) {
    console_.put(encodeResult(result, id) + '\n');
}

int Driver::finish() {
    auto outcome = loop_.run(session_.close());
    if (unfinished_ && !text_) {
        show(unfinished_->take());
    }
    console_.endLine();
    if (signal_ || console_.broken()) {
        return 128 + signal_.value_or(SIGPIPE);
    }
    return static_cast<int>(commandFailed_ ? std::max(outcome, session::Outcome::CommandFailed) : outcome);
}

int runCommands(const Arguments& arguments, const std::vector<std::string>& script) {
    Driver driver(arguments);
    const bool batch = arguments.session.batch;
    const bool atTerminal = !batch && ::isatty(STDIN_FILENO) != 0;
    const auto started = driver.session().start();
    if (!driver.await([&] { return started.done(); })) {
        return driver.finish();
    }
    if (!batch) {
        driver.onCtrlC([&] { driver.session().breakOff(); });
    }
    for (const auto& command : script) {
        runScripted(driver, command);
    }
    if (batch && script.empty() && !arguments.session.cores.empty()) {
        driver.run("where");
    } else if (batch && script.empty()) {
        runUnattended(driver);
    } else if (atTerminal && !arguments.json && ::isatty(STDOUT_FILENO) != 0) {
        runPrompt(driver);
    } else if (!batch) {
        runFromPipe(driver);
    }
    if (!atTerminal) {
        const auto launcher = driver.session().awaitLauncher();
        driver.await([&] { return launcher.done(); });
    }
    return driver.finish();
}

} // namespace rankdbg::cli
