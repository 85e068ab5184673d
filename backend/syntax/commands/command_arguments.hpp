// Parsers for the arguments of prompt commands.
#pragma once

#include "api/commands.hpp"

namespace rankdbg::arguments {

// An error with no text means "show the usage".
inline tl::unexpected<Error> usage() {
    return fail(std::string());
}

inline std::optional<std::string> unlessEmpty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

Result<Command> focus(std::string_view text);
Result<Command> group(std::string_view text);
Result<Command> breakpoint(std::string_view text, bool temporary);
Result<Command> remove(std::string_view text);
Result<Command> enable(std::string_view text, bool enabled);
Result<Command> ignore(std::string_view text);
Result<Command> stopMode(std::string_view text);
Result<Command> resume(std::string_view text, Motion motion);
Result<Command> interrupt(std::string_view text);
Result<Command> where(std::string_view text);
Result<Command> moveFrame(std::string_view text, int direction);
Result<Command> frame(std::string_view text);
Result<Command> list(std::string_view text);
Result<Command> print(std::string_view text);
Result<Command> assertion(std::string_view text);
Result<Command> display(std::string_view text);
Result<Command> undisplay(std::string_view text);
Result<Command> surroundings(std::string_view text, bool limits);
Result<Command> input(std::string_view text);
Result<Command> help(std::string_view text);
// For a command that takes no arguments.
Result<Command> none(std::string_view text, Command command);

} // namespace rankdbg::arguments
