// The calls that give what GDB's own prompt lists, and those that change what it skips and stops at.

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/decode.hpp"
#include "mi/gdb.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// GDB would run what follows a line break as another command.
Task<Result<std::string>> said(Connection& connection, std::string line,
                               std::optional<Context> context = {}) {
    if (std::ranges::any_of(line, [](char c) { return c == '\n' || c == '\r' || c == '\0'; })) {
        co_return fail("A line break cannot be part of it.");
    }
    auto command = Command::console(line);
    const auto reply = co_await connection.send(context ? command.in(*context) : command);
    co_return reply.map(
        [](const Reply& done) { return done.console.substr(0, done.console.find_last_not_of('\n') + 1); });
}

// As one word for a command that splits its arguments as a shell does.
std::string escaped(std::string_view word) {
    std::string text;
    for (const char c : word) {
        text += std::string_view(" \t\\\"'").find(c) != std::string_view::npos ? "\\" : "";
        text += c;
    }
    return text;
}

} // namespace

Task<Result<MemoryListing>> Gdb::examine(Context context, std::string format, Address address) {
    // A bare `x` goes on where the last one ended, in whichever process: so the two are sent together.
    auto listing = said(*connection_, fmt::format("x/{} {:#x}", format, address), context);
    auto following = said(*connection_, "x/1xb", context);
    const auto text = co_await listing;
    const auto next = co_await following;
    co_return text.map([&](const std::string& lines) {
        const auto digits = next ? next->find("0x") : std::string::npos;
        return MemoryListing{lines, digits != std::string::npos
                                        ? std::optional<Address>(std::strtoull(&(*next)[digits], nullptr, 16))
                                        : std::nullopt};
    });
}

Task<Result<std::string>> Gdb::disassemble(Context context, std::string modifiers,
                                           std::vector<Address> range) {
    auto line = modifiers.empty() ? "disassemble" : "disassemble /" + modifiers;
    for (std::size_t i = 0; i < range.size(); ++i) {
        line += fmt::format("{}{:#x}", i == 0 ? ' ' : ',', range[i]);
    }
    return said(*connection_, line, context);
}

Task<Result<std::string>> Gdb::info(Context context, std::string subject, std::string argument) {
    return said(*connection_, fmt::format("info {} {}", subject, argument), context);
}

Task<Result<std::vector<Symbol>>> Gdb::functionsMatching(ThreadId thread, std::string pattern) {
    const auto command = Command("-symbol-info-functions").on(thread).word("--name").quoted(pattern);
    return decoded(connection_->send(command), [](const Reply& reply) {
        std::vector<Symbol> found;
        if (const auto* symbols = reply.fields.find("symbols")) {
            for (const auto& file : symbols->list("debug")) {
                for (const auto& symbol : file.list("symbols")) {
                    found.push_back({symbol.string("name").value_or(""),
                                     {.line = symbol.number("line"), .path = file.string("fullname")}});
                }
            }
        }
        return found;
    });
}

Task<Result<std::string>> Gdb::skip(std::vector<std::string> words) {
    std::ranges::transform(words, words.begin(), escaped);
    return said(*connection_, "skip " + join(words, " "));
}

Task<Result<std::string>> Gdb::listSkips() {
    return said(*connection_, "info skip");
}

Task<Result<std::string>> Gdb::handleSignals(std::vector<std::string> signals,
                                             std::vector<std::string> actions) {
    auto handling = said(*connection_, fmt::format("handle {} {}", join(signals, " "), join(actions, " ")));
    said(*connection_,
         "handle SIGSTOP nostop noprint nopass"); // `all` includes it; see the settings in gdb.cpp
    const auto table = co_await handling;
    if (!table) {
        co_return table;
    }
    // Rows such as "SIGUSR1  Yes  Yes  Yes  User defined signal 1", whose first column says whether it stops.
    std::vector<std::string> rows;
    for (const auto row : split(*table, '\n')) {
        const auto [name, columns] = splitWord(row);
        if (name.empty() || name == "SIGSTOP") {
            continue;
        }
        rows.emplace_back(row);
        if (columns.starts_with("Yes")) {
            events_->requestedSignals.emplace(name);
        } else {
            events_->requestedSignals.erase(std::string(name));
        }
    }
    co_return join(rows, "\n");
}

} // namespace rankdbg::mi
