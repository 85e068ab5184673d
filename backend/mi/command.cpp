#include "mi/command.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {

std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') {
            quoted += '\\';
        }
        const auto byte = static_cast<unsigned char>(c);
        quoted += byte < ' ' ? fmt::format("\\{:03o}", byte) : std::string(1, c);
    }
    return quoted + '"';
}

Command Command::console(std::string_view line) {
    return Command("-interpreter-exec").word("console").quoted(line);
}

Command Command::deselectThread() {
    return Command("-list-features").on(InferiorId{1}); // GDB's first, which never gets a process
}

Command& Command::in(Context context) {
    on(context.thread);
    text_ += fmt::format(" --frame {}", context.frame);
    return *this;
}

Command& Command::on(ThreadId thread) {
    text_ += fmt::format(" --thread {}", thread.value);
    return *this;
}

Command& Command::on(InferiorId inferior) {
    text_ += fmt::format(" --thread-group i{}", inferior.value);
    return *this;
}

Command& Command::as(Language language) {
    text_ += language == Language::C ? " --language c" : "";
    return *this;
}

Command& Command::word(std::string_view word) {
    arguments_ += ' ';
    arguments_ += word;
    return *this;
}

} // namespace rankdbg::mi
