#include "cli/serve.hpp"

#include "cli/driver.hpp"
#include "io/streams.hpp"
#include "model/command_parser.hpp"
#include "model/json.hpp"
#include "model/text.hpp"

#include <poll.h>

namespace rankdbg::cli {
namespace {

using namespace std::chrono_literals;

Task<> answer(Driver& driver, DecodedRequest decoded) {
    auto running = driver.session().execute(std::move(decoded.request), std::move(decoded.text));
    const auto result = co_await running;
    driver.showResult(result, decoded.id);
}

bool clientIsGone() {
    pollfd output{STDOUT_FILENO, 0, 0};
    return ::poll(&output, 1, 0) > 0;
}

} // namespace

int serve(const Arguments& arguments, const std::vector<std::string>& script) {
    Driver driver(arguments);
    driver.session().start();
    for (const auto& command : script) {
        answer(driver, {.text = command, .request = parseCommand(command)});
    }
    bool inputEnded = false;
    io::LineSplitter lines([&](std::string_view line) {
        if (!trim(line).empty()) {
            answer(driver, decodeRequest(line));
        }
    });
    io::Reader input(
        driver.loop(), io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { lines.feed(bytes); },
        [&] {
            lines.finish();
            inputEnded = true;
        });
    if (driver.await([&] { return inputEnded; }) && !clientIsGone()) {
        // `echo REQUEST | rankdbg serve ...` should get its answer, but nothing may keep the job for long.
        const auto patience = driver.loop().sleep(5s);
        driver.await([&] { return driver.session().idle() || patience.done(); });
    }
    return driver.finish();
}

} // namespace rankdbg::cli
