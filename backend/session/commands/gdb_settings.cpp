// `skip` and `handle`. Each is a setting of a GDB, which ranks share, so it is made for the whole job.

#include "session/commands/commands.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// With `changes`, the next run's GDBs get the setting too.
template <class Setting>
Execution<Setting> configure(Call call, Setting setting, bool changes) {
    Engine& engine = call.engine;
    if (changes && call.chosen && call.ranks != engine.table.all()) {
        co_return fail(ErrorKind::Invalid,
                       "Ranks share a GDB, so this holds for every rank. Give it without `on`.");
    }
    auto findings = co_await engine.nodes.ask(engine.table.live(), setting, call.asking());
    auto groups = std::move(findings.groups);
    if (groups.empty()) {
        co_return respond(
            reply::Values{asAnswers<ValueText>(engine.table.explainNotStopped(engine.table.all()))});
    }
    auto response = respond(reply::Values{std::move(groups)});
    if (response.ok && changes) {
        engine.gdbSettings.emplace_back(std::move(setting));
    }
    std::erase_if(response.reply.groups,
                  [](const auto& group) { return group.value && group.value->value.empty(); });
    co_return response;
}

// GDB skips only by the whole name, which for a module's procedure is module::name in lower case.
// Nothing if the program has no such function.
Task<std::optional<std::string>> wholeName(Call call, std::string name) {
    const auto live = call.live();
    const wire::query::Locate query{name};
    if (live.empty()) {
        co_return name;
    }
    const auto found = (co_await askOne(call, live, query)).groups;
    if (found.empty() || !found.front().value) {
        co_return std::nullopt;
    }
    auto whole = found.front().value->place.function.value_or("");
    whole = whole.substr(0, whole.find('('));
    co_return toLower("::" + whole).ends_with(toLower("::" + name)) ? whole : name;
}

Result<> check(const command::Handle& command) {
    if (command.names.empty()) {
        return fail("Name a signal, such as SIGUSR1.");
    }
    for (const auto& signal : command.names) {
        if (signal.empty() ||
            !std::ranges::all_of(signal, [](char c) { return isNameChar(c) || c == '-'; })) {
            return fail(fmt::format("\"{}\" is not a signal. Write one as SIGUSR1.", signal));
        }
        // GDB reads the numbers 1 to 15, and ranges of them, as its own numbers for signals.
        const auto numbers = RankSet::parse(signal).value_or(RankSet());
        if (signal == "SIGSTOP") {
            return fail("rankdbg itself halts ranks with SIGSTOP, so that signal stays as it is.");
        }
        if (numbers.contains(Rank{2}) || numbers.contains(Rank{5})) {
            return fail("Write SIGINT and SIGTRAP by their names, not as 2 and 5.");
        }
    }
    const auto known = split("stop nostop print noprint pass nopass ignore noignore", ' ');
    for (const auto& action : command.actions) {
        if (std::ranges::find(known, action) == known.end()) {
            return fail(
                fmt::format("\"{}\" is not one of stop, nostop, print, noprint, pass and nopass.", action));
        }
    }
    return {};
}

} // namespace

Execution<command::Skip> execute(Call call, command::Skip command) {
    const bool adds = command.action == command::SkipAction::Add;
    if (adds && !command.function && !command.functionPattern && !command.file && !command.filePattern) {
        command.function = "";
    }
    std::optional<std::string> doubt;
    if (adds && !command.function.value_or("").empty()) {
        if (const auto whole = co_await wholeName(call, *command.function)) {
            command.function = whole;
        } else {
            doubt =
                "No loaded function has that name. For a generic name's procedures, use `skip -rfu REGEXP`.";
        }
    }
    if (adds && (command.function == "" || command.file == "")) {
        const auto here = co_await currentPlace(call);
        if (!here || !here->function) {
            co_return fail(ErrorKind::NoDebugInfo,
                           "The selected frame has no debug information. Name the function or file to skip.");
        }
        command.function = command.function == "" ? here->function : command.function;
        command.file = command.file == "" ? here->path : command.file;
    } else if (adds && command.file) {
        command.file = co_await pathInBuild(call, *command.file);
    }
    auto response = co_await configure(call, command, command.action != command::SkipAction::List);
    if (response && response->ok) {
        response->message = doubt;
    }
    co_return response;
}

Execution<command::Handle> execute(Call call, command::Handle command) {
    if (const auto checked = check(command); !checked) {
        co_return fail(ErrorKind::Invalid, checked.error().message);
    }
    co_return co_await configure(call, command, !command.actions.empty());
}

} // namespace rankdbg::session::commands
