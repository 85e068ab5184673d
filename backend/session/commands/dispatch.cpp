#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {
namespace {

template <class Reply>
Task<event::CommandResult> asResult(Task<Result<Response<Reply>>> execution) {
    co_return resultOf(co_await execution);
}

} // namespace

Task<event::CommandResult> dispatch(Call call, Command command) {
    return std::visit([&](auto& chosen) { return asResult(execute(call, std::move(chosen))); }, command);
}

} // namespace rankdbg::session::commands
