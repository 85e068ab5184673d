#include "mi/user_settings.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// Those that change how GDB reads an expression, writes an answer or runs a process. Others, such as where
// it finds libraries, are meant to last.
constexpr std::string_view guarded =
    "input-radix,output-radix,language,case-sensitive,check range,check type,overload-resolution,"
    "opaque-type-resolution,max-value-size,max-completions,multiple-symbols,filename-display,host-charset,"
    "target-charset,target-wide-charset,backtrace limit,backtrace past-main,backtrace past-entry,"
    "breakpoint pending,breakpoint "
    "always-inserted,can-use-hw-watchpoints,step-mode,unwindonsignal,width,height,"
    "confirm,verbose,trace-commands,logging enabled,disassemble-next-line,stop-on-solib-events,"
    "scheduler-locking,schedule-multiple,follow-fork-mode,follow-exec-mode,detach-on-fork,displaced-stepping,"
    "may-call-functions,may-insert-breakpoints,may-write-memory,may-write-registers,print address,print "
    "array,"
    "print array-indexes,print asm-demangle,print characters,print demangle,print elements,print "
    "entry-values,"
    "print finish,print frame-arguments,print frame-info,print max-depth,print max-symbolic-offset,"
    "print nibbles,print null-stop,print object,print pretty,print raw-values,print repeats,"
    "print sevenbit-strings,print static-members,print symbol,print symbol-filename,print type hex,"
    "print type methods,print type typedefs,print union,print vtbl";

bool onlyLooks(std::string_view line) {
    constexpr std::array words = {"info", "i", "print", "p", "output", "x", "bt", "show", "ptype", "whatis"};
    const auto word = splitWord(line).first;
    return std::ranges::find(words, word.substr(0, word.find('/'))) != words.end();
}

} // namespace

// All the questions are sent before the first answer is awaited. A GDB that lacks a setting leaves it out.
Task<UserSettings::Values> UserSettings::read() {
    std::vector<std::pair<std::string, Task<Result<Reply>>>> asked;
    for (const auto name : split(guarded, ',')) {
        asked.emplace_back(name, connection_.send(Command("-gdb-show").word(std::string(name))));
    }
    Values values;
    for (auto& [name, reply] : asked) {
        if (const auto shown = co_await reply; shown && shown->fields.string("value")) {
            values[name] = shown->fields.string("value").value_or("");
        }
    }
    co_return values;
}

// In hexadecimal, which means the same under every input radix.
void UserSettings::write(const std::string& name, const std::string& value) {
    const auto number = parseInt(value);
    connection_.send(
        Command::console(fmt::format("set {} {}", name, number ? fmt::format("{:#x}", *number) : value)));
}

Task<> UserSettings::begin() {
    if (ours_.empty()) {
        ours_ = co_await read();
        ours_["may-call-functions"] = "on"; // as it is for each command of the user's
    }
}

Task<Result<std::string>> UserSettings::around(std::string line,
                                               std::function<Task<Result<std::string>>()> send) {
    for (const auto& [name, value] : users_) {
        write(name, value);
    }
    auto running = send();
    auto reading = onlyLooks(line) ? std::nullopt : std::optional(read());
    for (const auto& [name, value] : ours_) {
        if (reading || users_.contains(name)) {
            write(name, value);
        }
    }
    auto said = co_await running;
    if (reading) {
        changed_ = co_await *reading;
        std::erase_if(changed_, [this](const auto& entry) {
            return !ours_.contains(entry.first) || ours_.at(entry.first) == entry.second;
        });
    }
    co_return said;
}

} // namespace rankdbg::mi
