// Builds one MI command. Text from users only ever enters as a quoted argument.
#pragma once

#include "mi/types.hpp"

namespace rankdbg::mi {

std::string quote(std::string_view text);

class Command {
public:
    explicit Command(std::string_view operation) : text_(operation) {}
    // A command of GDB's own prompt.
    static Command console(std::string_view line);

    // Send this before one that names a live process. Otherwise GDB 13 pairs that process with the thread
    // that was selected, and then reads that thread's variables at the other process's addresses.
    static Command deselectThread();

    // GDB takes these options only straight after the operation, so they go there whenever they are added.
    Command& in(Context context);
    Command& on(ThreadId thread);
    Command& on(InferiorId inferior);
    Command& as(Language language);
    // An option or a number: never text from a user.
    Command& word(std::string_view word);
    Command& word(int number) { return word(std::to_string(number)); }
    Command& quoted(std::string_view text) { return word(quote(text)); }

    [[nodiscard]] std::string line() const { return text_ + arguments_; }

private:
    std::string text_;
    std::string arguments_;
};

} // namespace rankdbg::mi
