// Parsers for the arguments of the commands on data and threads. An error with no text means "show the
// usage".
#pragma once

#include "api/commands.hpp"

namespace rankdbg::arguments {

// For a command whose one argument is an expression.
template <class Kind>
Result<Command> expression(std::string_view text) {
    return text.empty() ? Result<Command>(fail(std::string())) : Command(Kind{std::string(text)});
}

Result<Command> assign(std::string_view text);
Result<Command> dump(std::string_view text);
Result<Command> expand(std::string_view text);
Result<Command> watch(std::string_view text);
Result<Command> trace(std::string_view text);
Result<Command> catchpoint(std::string_view text, BreakpointKind kind);
Result<Command> threads(std::string_view text);
Result<Command> thread(std::string_view text);
Result<Command> filterOutput(std::string_view text);
Result<Command> gdb(std::string_view text);

} // namespace rankdbg::arguments
