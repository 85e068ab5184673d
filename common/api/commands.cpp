#include "api/commands.hpp"

namespace rankdbg {

Traits traitsOf(const Command& command) {
    auto traits = std::visit([](const auto& alternative) { return alternative.traits; }, command);
    if (const auto* assign = std::get_if<command::Assign>(&command)) {
        traits.needsProcesses = !assign->expression.starts_with('$'); // such a variable is not the program's
    }
    return traits;
}

} // namespace rankdbg
