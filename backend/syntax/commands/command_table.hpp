// Every prompt command with its help and its parser. Help, completion and docs/commands.md come from here.
#pragma once

#include "api/commands.hpp"

#include <span>

namespace rankdbg {

// What a command's argument is, for completion.
enum class Argument { Other, Expression, Location, Ranks, CommandName };

struct CommandSpec {
    std::string_view name;    // two words for the `info` and `set` commands
    std::string_view aliases; // separated by spaces
    std::string_view section;
    std::string_view arguments;
    std::string_view summary;
    std::string_view details;
    Argument argument = Argument::Other;
    // Null for `on`, which wraps another command. An empty error means "show the usage".
    Result<Command> (*parse)(std::string_view arguments) = nullptr;
    // A prefix that fits several commands goes to the oldest, so a new one never breaks a habit or a script.
    int generation = 0;

    [[nodiscard]] std::string usage() const;
};

// The generation of the commands in gdb_command_table.cpp.
constexpr int gdbGeneration = 2;
constexpr int checksGeneration = 3;
constexpr int savedRunsGeneration = 4;
constexpr int killGeneration = 5;

std::span<const CommandSpec> commandTable();
// Those that have the names and the meaning of GDB's everyday commands. commandTable() includes them.
std::vector<CommandSpec> gdbCommands();
std::vector<CommandSpec> checkCommands();

struct FoundCommand {
    const CommandSpec* spec = nullptr;
    std::string_view arguments;
};
// Finds the command that a line starts with, by name, alias or unambiguous prefix.
Result<FoundCommand> findCommand(std::string_view line);

Result<std::string> helpText(const std::optional<std::string>& topic);
std::string commandReferenceMarkdown();

} // namespace rankdbg
