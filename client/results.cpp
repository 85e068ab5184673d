#include "client/results.hpp"

namespace rankdbg::client {

Error firstErrorOf(const event::CommandResult& result) {
    const auto kind = result.errorKind.value_or(ErrorKind::Failed);
    if (result.error) {
        return {*result.error, kind};
    }
    const auto errors = errorsIn(result.reply);
    return errors.empty() ? Error{result.message.value_or("No rank answered."), kind} : errors.front().value;
}

Outdated outdatedBy(const Command& command) {
    const auto traits = traitsOf(command);
    // GDB's own commands can do anything, and the rules for finding sources decide each frame's path.
    if (traits.selects || std::holds_alternative<command::RawGdb>(command) ||
        std::holds_alternative<command::Directory>(command) ||
        std::holds_alternative<command::SubstitutePath>(command)) {
        return Outdated::Stacks;
    }
    return traits.changesProgram ? Outdated::Values : Outdated::Nothing;
}

} // namespace rankdbg::client
