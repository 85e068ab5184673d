#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {

Task<CommandResult> execute(Call call, command::Why /*command*/) {
    co_await call.engine.hangs.explain();
    co_return CommandResult();
}

Task<CommandResult> execute(Call call, command::Queues command) {
    co_return outcomeOf(co_await call.engine.hangs.listQueues(call.ranks, command.recent));
}

} // namespace rankdbg::session::commands
