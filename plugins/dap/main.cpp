#include "dap/adapter.hpp"
#include "dap/protocol/framing.hpp"

#include <csignal>

namespace {

using namespace rankdbg;

constexpr const char* usage =
    R"(Usage: rankdbg dap [--remote [USER@]HOST [--remote-dir DIR] [--remote-rankdbg PATH] [--remote-grace SECONDS]]

Speaks the Debug Adapter Protocol on standard input and output. An editor runs it, and sends the program
and its options in the launch configuration. The options here serve where that names no "remote".
)";

Result<dap::JobSettings> readDefaults(const dap::Words& words) {
    dap::JobSettings defaults;
    const std::map<std::string, dap::Text*> options = {{"--remote", &defaults.remote},
                                                       {"--remote-dir", &defaults.cwd},
                                                       {"--remote-rankdbg", &defaults.remoteRankdbg},
                                                       {"--remote-grace", &defaults.remoteGrace}};
    for (auto word = words.begin(); word != words.end(); ++word) {
        const auto equals = word->find('=');
        const auto option = options.find(word->substr(0, equals));
        if (option == options.end()) {
            return fail('"' + *word + "\" is not an option of `rankdbg dap`.");
        }
        if (equals == std::string::npos && word + 1 == words.end()) {
            return fail(*word + " needs a value.");
        }
        *option->second = equals == std::string::npos ? *++word : word->substr(equals + 1);
    }
    return defaults;
}

int serveEditor(const dap::JobSettings& defaults) {
    io::Loop loop;
    dap::Adapter adapter(loop, defaults);
    int status = 0;
    for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
        loop.onSignal(signal, [&, signal] {
            status = 128 + signal;
            adapter.leave();
        });
    }
    dap::Unframer unframer;
    const io::Reader input(
        loop, io::duplicate(STDIN_FILENO),
        [&](std::string_view bytes) {
            for (const auto& content : unframer.feed(bytes)) {
                adapter.receive(content ? dap::decodeMessage(*content)
                                        : dap::Message{.arguments = fail(content.error())});
            }
        },
        [&] { adapter.leave(); });
    loop.runUntil([&] { return adapter.finished(); });
    return status;
}

} // namespace

int main(int argc, char** argv) try {
    const dap::Words words(argv + 1, argv + argc);
    if (words == dap::Words{"--help"} || words == dap::Words{"-h"}) {
        return io::writeAll(STDOUT_FILENO, usage) ? 0 : 1;
    }
    const auto defaults = readDefaults(words);
    if (!defaults) {
        io::writeAll(STDERR_FILENO, "rankdbg: " + defaults.error().message + '\n' + usage);
        return 2;
    }
    return serveEditor(*defaults);
} catch (const std::exception& error) {
    io::writeAll(STDERR_FILENO, "rankdbg: " + std::string(error.what()) + '\n');
    return 1;
}
