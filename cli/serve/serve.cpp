#include "cli/serve/serve.hpp"

#include "api/json.hpp"
#include "base/text.hpp"
#include "cli/driver.hpp"
#include "io/streams.hpp"
#include "syntax/commands/command_parser.hpp"

#include "base/durations.hpp"
#include <poll.h>

namespace rankdbg::cli {
namespace {

// One word of scripts, or a block with its lines.
Task<event::CommandResult> interpret(Driver& driver, std::string text) {
    script::Reader reader;
    reader.feedText(text);
    auto script = reader.take();
    // The session refuses this in its turn, which is then ours.
    const Result<Request> refused =
        fail(script ? Error{"Send one command or one block in each request."} : script.error());
    auto result = co_await driver.target().execute(refused, text);
    if (script && script->size() == 1) {
        result = co_await driver.interpreter().answer(std::move(script->front()));
        result.command = std::move(text);
    }
    co_return result;
}

Task<> answer(Driver& driver, DecodedRequest decoded, int& unanswered) {
    ++unanswered;
    const bool ours = !decoded.request && script::kindOf(decoded.text) != script::Kind::Command;
    auto running = ours
                       ? interpret(driver, decoded.text)
                       : driver.interpreter().runCommand(std::move(decoded.request), std::move(decoded.text));
    const auto result = co_await running;
    driver.showResult(result, decoded.id);
    --unanswered;
}

constexpr std::size_t longestRequest = std::size_t{64} << 20U;

// Passes on one byte more of a line than a request may have, and drops the rest of it.
class LineTrimmer {
public:
    explicit LineTrimmer(io::LineSplitter& lines) : lines_(lines) {}

    void feed(std::string_view bytes) {
        while (!bytes.empty()) {
            const auto end = std::min(bytes.find('\n'), bytes.size());
            const auto kept = std::min(end, longestRequest + 1 - length_);
            lines_.feed(bytes.substr(0, kept));
            lines_.feed(bytes.substr(end, 1));
            length_ = end < bytes.size() ? 0 : length_ + kept;
            bytes.remove_prefix(std::min(end + 1, bytes.size()));
        }
    }

private:
    io::LineSplitter& lines_;
    std::size_t length_ = 0;
};

DecodedRequest decodeLine(std::string_view line) {
    if (line.size() > longestRequest) {
        return {.request = fail(ErrorKind::TooLarge,
                                "A request can have at most 64 MB. Send each on a line of its own.")};
    }
    return decodeRequest(line, parseCommand);
}

bool clientIsGone() {
    pollfd output{STDOUT_FILENO, 0, 0};
    return ::poll(&output, 1, 0) > 0;
}

} // namespace

int serve(const Arguments& arguments, const script::Script& script) {
    Driver driver(arguments);
    driver.target().start();
    int unanswered = 0;
    // Plain commands queue up at once, and so all come before the client's.
    if (std::ranges::all_of(script, [](const auto& one) { return one.kind == script::Kind::Command; })) {
        for (const auto& statement : script) {
            answer(driver, {.text = statement.text, .request = parseCommand(statement.text)}, unanswered);
        }
    } else {
        driver.interpreter().run(script, false);
    }
    bool inputEnded = false;
    const auto onLine = [&](std::string_view line) {
        if (trim(line).empty()) {
            return;
        }
        auto decoded = decodeLine(line);
        const auto* interrupt =
            decoded.request ? std::get_if<command::Interrupt>(&decoded.request->command) : nullptr;
        if (interrupt != nullptr && interrupt->abandon) {
            driver.breakOff();
        } else if (interrupt != nullptr) {
            driver.interpreter().breakOff();
        }
        answer(driver, std::move(decoded), unanswered);
    };
    io::LineSplitter lines(onLine, longestRequest + 1);
    LineTrimmer trimmer(lines);
    io::Reader input(
        driver.loop(), io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { trimmer.feed(bytes); },
        [&] {
            lines.finish();
            inputEnded = true;
        });
    if (driver.await([&] { return inputEnded; }) && !clientIsGone()) {
        // `echo REQUEST | rankdbg serve ...` should get its answer, but nothing may keep the job for long.
        const auto patience = driver.loop().sleep(durations::afterInputCloses);
        driver.await([&] { return (unanswered == 0 && driver.interpreter().idle()) || patience.done(); });
        // Once the ranks have ended, the launcher may still have output to pass on.
        if (auto* session = driver.target().live()) {
            const auto launcher = session->awaitLauncher();
            driver.await([&] { return launcher.done() || patience.done(); });
        }
    }
    return driver.finish();
}

} // namespace rankdbg::cli
