#include "mi/settings.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/decode.hpp"
#include "mi/standard_library.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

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

Task<Result<std::string>> Settings::skip(std::vector<std::string> words) {
    const bool ofAll = words.size() == 1;
    std::ranges::transform(words, words.begin(), escaped);
    const auto said = co_await connection_.console("skip " + join(words, " "));
    userSkips_ = userSkips_ || (said && said->find("will be skipped") != std::string::npos);
    // GDB calls it an error to delete, enable or disable all of no entries.
    co_return !said && ofAll && said.error().kind == ErrorKind::NotFound ? Result<std::string>("") : said;
}

Task<Result<std::string>> Settings::listSkips() {
    return connection_.console("info skip");
}

Task<bool> Settings::skipsStandardLibrary() {
    const auto table = (co_await listSkips()).value_or("");
    co_return std::ranges::any_of(split(table, '\n'), [](std::string_view row) {
        const bool enabled = splitWord(splitWord(row).second).first == "y"; // after the entry's number
        return enabled && trim(row).ends_with(standardLibraryPattern);
    });
}

bool Settings::allowsCallbacks() const {
    return connection_.hasPythonFunctions() || !userSkips_;
}

// Gives a row like those of GDB's table.
std::string Settings::noteWish(const std::string& signal, const std::vector<std::string>& actions) {
    Wish& wish = wishes_[signal];
    for (const auto& action : actions) {
        if (action == "stop" || action == "nostop" || action == "noprint") {
            wish.stop = action == "stop";
        } else if (action != "print") {
            wish.pass = action == "pass" || action == "noignore";
        }
    }
    const auto word = [](bool yes) { return yes ? "Yes" : "No"; };
    return fmt::format("{0:14}{1}\t{1}\t{2}", signal, word(wish.stop != false), word(wish.pass));
}

Task<Result<std::string>> Settings::handleSignals(std::vector<std::string> signals,
                                                  std::vector<std::string> actions) {
    std::vector<std::string> ownRows;
    for (const auto& signal : signals) {
        if (isGdbsOwn(signal)) {
            ownRows.push_back(noteWish(signal, actions));
        }
    }
    if (std::erase_if(signals, isGdbsOwn) > 0 && signals.empty()) {
        co_return "Signal        Stop\tPrint\tPass to program\n" + join(ownRows, "\n");
    }
    auto handling = connection_.console(fmt::format("handle {} {}", join(signals, " "), join(actions, " ")));
    connection_.console(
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
        if (!columns.starts_with("Yes")) {
            events_.requestedSignals.erase(std::string(name));
        } else if (std::ranges::any_of(actions, [](const auto& action) { return action == "stop"; })) {
            events_.requestedSignals.emplace(name); // `stop`, and not merely the default of a fatal signal
        }
    }
    rows.insert(rows.end(), ownRows.begin(), ownRows.end());
    co_return join(rows, "\n");
}

} // namespace rankdbg::mi
