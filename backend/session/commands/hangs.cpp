#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {

Execution<command::Why> execute(Call call, command::Why /*command*/) {
    co_await call.engine.hangs.explain(call.limit);
    co_return Response<reply::None>();
}

Execution<command::Queues> execute(Call call, command::Queues command) {
    co_return outcomeOf(co_await call.engine.hangs.listQueues(call.ranks, command.recent, call.limit));
}

} // namespace rankdbg::session::commands
