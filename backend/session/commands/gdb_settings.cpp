// `skip` and `handle`. Each is a setting of a GDB, which ranks share, so it is made for the whole job.

#include "session/commands/commands.hpp"

#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// With `changes`, the next run's GDBs get the setting too.
Task<CommandResult> configure(Call call, wire::Query setting, bool changes) {
    Engine& engine = call.engine;
    if (changes && call.chosen && call.ranks != engine.table.all()) {
        co_return failed(Error{"Ranks share a GDB, so this holds for every rank. Give it without `on`."});
    }
    auto groups = (co_await engine.fleet.ask(engine.table.live(), setting)).groups;
    if (groups.empty()) {
        co_return fromGroups(engine.table.explainNotStopped(engine.table.all()));
    }
    auto result = fromGroups(std::move(groups));
    if (result.ok && changes) {
        engine.gdbSettings.push_back(std::move(setting));
    }
    std::erase_if(*result.groups, [](const auto& group) { return group.value.value == ""; });
    co_return result;
}

Result<> check(const command::Handle& command) {
    if (command.signals.empty()) {
        return fail("Name a signal, such as SIGUSR1.");
    }
    for (const auto& signal : command.signals) {
        if (signal.empty() ||
            !std::ranges::all_of(signal, [](char c) { return isNameChar(c) || c == '-'; })) {
            return fail(fmt::format("\"{}\" is not a signal. Write one as SIGUSR1.", signal));
        }
        // GDB reads the numbers 1 to 15, and ranges of them, as its own numbers for signals.
        const auto numbers = RankSet::parse(signal).value_or(RankSet());
        const bool ours = signal == "SIGINT" || signal == "SIGTRAP" || signal == "SIGSTOP" ||
                          numbers.contains(Rank{2}) || numbers.contains(Rank{5});
        if (ours) {
            return fail(
                "rankdbg itself stops ranks with SIGINT, SIGTRAP and SIGSTOP, so those stay as they are.");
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

Task<CommandResult> execute(Call call, command::Skip command) {
    const bool adds = command.action == command::SkipAction::Add;
    if (adds && !command.function && !command.functionPattern && !command.file && !command.filePattern) {
        command.function = "";
    }
    if (adds && (command.function == "" || command.file == "")) {
        const auto here = co_await currentPlace(call);
        if (!here || !here->function) {
            co_return failed(
                Error{"The selected frame has no debug information. Name the function or file to skip."});
        }
        command.function = command.function == "" ? here->function : command.function;
        command.file = command.file == "" ? here->path : command.file;
    } else if (adds && command.file) {
        command.file = co_await pathInBuild(call, *command.file);
    }
    co_return co_await configure(call, command, command.action != command::SkipAction::List);
}

Task<CommandResult> execute(Call call, command::Handle command) {
    if (const auto checked = check(command); !checked) {
        co_return failed(checked.error());
    }
    co_return co_await configure(call, command, !command.actions.empty());
}

} // namespace rankdbg::session::commands
