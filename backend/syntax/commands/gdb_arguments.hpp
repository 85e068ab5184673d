// Parsers for the arguments of the commands that GDB has too. An error with no text means "show the usage".
#pragma once

#include "api/commands.hpp"

namespace rankdbg::arguments {

// gdb_arguments.cpp
Result<Command> type(std::string_view text, bool whole);
Result<Command> examine(std::string_view text);
Result<Command> printFormatted(std::string_view text);
Result<Command> disassemble(std::string_view text);
Result<Command> info(std::string_view text, command::Subject subject);
Result<Command> modules(std::string_view text);
Result<Command> moduleVariables(std::string_view text);
Result<Command> condition(std::string_view text);
Result<Command> watchAccess(std::string_view text, Access access);
Result<Command> breakMatching(std::string_view text);

// gdb_setting_arguments.cpp
// Splits at spaces. Quotes keep a word together, and a backslash keeps the space or quote that follows it.
Result<std::vector<std::string>> words(std::string_view text);
Result<Command> saveBreakpoints(std::string_view text);
Result<Command> skip(std::string_view text);
Result<Command> handle(std::string_view text);
Result<Command> directory(std::string_view text);
Result<Command> setSubstitution(std::string_view text);
Result<Command> unsetSubstitution(std::string_view text);

} // namespace rankdbg::arguments
