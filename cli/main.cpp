#include "cli/driver.hpp"
#include "cli/inside/frames.hpp"
#include "cli/remote/questions.hpp"
#include "cli/remote/remote.hpp"
#include "cli/report/files.hpp"
#include "cli/serve/serve.hpp"
#include "cli/tools/housekeeping.hpp"
#include "cli/tools/preparation.hpp"
#include "io/files.hpp"
#include "io/streams.hpp"

#include <cstring>
#include <fcntl.h>

namespace {

using namespace rankdbg;

int complain(const std::string& message, session::Outcome outcome) {
    io::writeAll(STDERR_FILENO, "rankdbg: " + message + '\n');
    return static_cast<int>(outcome);
}

int badUsage(const Error& error) {
    return complain(error.message + "\n`rankdbg --help` lists the options.", session::Outcome::BadUsage);
}

int runFrontEnd(const std::string& name, char** argv) {
    auto program = io::installedFile("bin/rankdbg-" + name);
    argv[0] = program.data();
    ::execv(argv[0], argv);
    return complain(
        "Cannot run " + program + ": " + std::strerror(errno) +
            (name == "gui"
                 ? ". Install the full tarball, or build rankdbg where Qt 6 and QScintilla are installed."
                 : ". Install rankdbg again."),
        session::Outcome::BadUsage);
}

// The parts that rankdbg plays for its own other programs.
std::optional<int> runHelper(const std::vector<std::string>& words) {
    if (words.empty()) {
        return std::nullopt;
    }
    if (const auto socket = io::environmentVariable(cli::remote::askpassVariable);
        socket && words.size() == 1) {
        return cli::remote::askpass(*socket, words[0]);
    }
    const std::vector<std::string> rest(words.begin() + 1, words.end());
    const auto is = [&](std::string_view option, std::size_t least) {
        return words[0] == option && rest.size() >= least;
    };
    return is("--host-session", 1)   ? cli::inside::host(rest[0])
           : is("--read-options", 0) ? cli::describeOptions(rest)
           : is("--link", 6)         ? cli::remote::linkToSession(rest)
           : is("--join", 1)         ? cli::remote::joinKeeper(rest)
           : is("--keep", 3)         ? cli::remote::keepSession(rest)
                                     : std::optional<int>();
}

// Otherwise the first file that we open would become a closed standard descriptor.
void fillStandardDescriptors() {
    for (io::Fd null(::open("/dev/null", O_RDWR)); null && null.get() <= STDERR_FILENO;
         null.reset(::open("/dev/null", O_RDWR))) {
        null.release();
    }
}

} // namespace

int main(int argc, char** argv) try {
    fillStandardDescriptors();
    std::vector<std::string> words(argv + 1, argv + argc);
    const std::string first = words.empty() ? "" : words.front();
    if (const auto status = runHelper(words)) {
        return *status;
    }
    if (first == "gui" || first == "dap") {
        return runFrontEnd(first, argv + 1);
    }
    auto arguments = cli::parseArguments(words);
    if (!arguments) {
        return badUsage(arguments.error());
    }
    if (arguments->answer) {
        return io::writeAll(STDOUT_FILENO, *arguments->answer) ? 0 : 1;
    }
    if (const auto entered = cli::enterSurroundings(*arguments); !entered) {
        return badUsage(entered.error());
    }
    const auto script = cli::script::load(*arguments);
    if (!script) { // each line starts with its place, as editors expect
        io::writeAll(STDERR_FILENO, cli::inert(script.error().message) + '\n');
        return complain("The commands have a mistake, so nothing was started.", session::Outcome::BadUsage);
    }
    if (const auto files = cli::report::filesOf(arguments->reports, arguments->junit); !files) {
        return badUsage(files.error());
    }
    if (arguments->checkOnly) {
        return arguments->script.empty() ? badUsage({"--check needs commands: give -x FILE or -ex COMMAND."})
                                         : 0;
    }
    if (arguments->site || arguments->dryRun) {
        return arguments->site ? cli::describeSite(*arguments) : cli::describePlan(*arguments);
    }
    switch (arguments->action) {
    case cli::Action::Jobs:
        return cli::listJobs(*arguments);
    case cli::Action::Cleanup:
        return cli::cleanUp(*arguments);
    case cli::Action::Doctor:
        return cli::doctor(*arguments);
    case cli::Action::Launch:
    case cli::Action::Attach:
        break;
    }
    if (arguments->inside) {
        return cli::inside::call(*arguments, words);
    }
    if (arguments->session.batch && !arguments->serve && !cli::inBackground()) {
        arguments->session.input = STDIN_FILENO;
    }
    return arguments->serve ? cli::serve(*arguments, *script) : cli::runCommands(*arguments, *script);
} catch (const std::exception& error) {
    return complain(error.what(), session::Outcome::CommandFailed);
}
