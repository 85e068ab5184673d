#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {
namespace {

template <class Kind>
Execution<Kind> browse(Call call, Kind command) {
    auto asking = call.engine.browser.ask(std::move(command));
    auto reply = co_await asking;
    if (!reply) {
        co_return fail(reply.error());
    }
    co_return Response<typename Kind::Reply>{std::move(*reply)};
}

} // namespace

Execution<command::ListFiles> execute(Call call, command::ListFiles command) {
    return browse(std::move(call), command);
}

Execution<command::FindSymbols> execute(Call call, command::FindSymbols command) {
    return browse(std::move(call), std::move(command));
}

Execution<command::ListOutline> execute(Call call, command::ListOutline command) {
    return browse(std::move(call), std::move(command));
}

Execution<command::FindDefinition> execute(Call call, command::FindDefinition command) {
    return browse(std::move(call), std::move(command));
}

Execution<command::ListGlobals> execute(Call call, command::ListGlobals command) {
    return browse(std::move(call), command);
}

Execution<command::SearchSources> execute(Call call, command::SearchSources command) {
    if (command.text.empty() || command.text.find('\n') != std::string::npos) {
        co_return fail(ErrorKind::Invalid, "Give a text to search for, within one line.");
    }
    co_return co_await browse(call, command);
}

} // namespace rankdbg::session::commands
