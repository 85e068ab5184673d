#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {
namespace {

template <class T>
Task<> keep(Task<T> asking, std::shared_ptr<std::optional<T>> kept, Waiter* waiter) {
    *kept = co_await asking;
    waiter->notify();
}

// The reading goes on after a time-out, so that the next request finds it done.
template <class Kind>
Execution<Kind> browse(Call call, Kind command) {
    Engine& engine = call.engine;
    const auto kept = std::make_shared<std::optional<Result<typename Kind::Reply>>>();
    keep(engine.browser.ask(std::move(command)), kept, &engine.waiter);
    const auto closing = [&] { return engine.phase() == Phase::Closing; };
    const auto end = co_await engine.waiter.until([&] { return kept->has_value() || closing(); }, call.limit);
    if (end == WaitEnd::TimedOut) {
        co_return fail(ErrorKind::TimedOut, "Timed out: the program is still being read. Ask again.");
    }
    if (!kept->has_value() || closing()) {
        co_return fail(ErrorKind::Cancelled, "The reading of the program was broken off.");
    }
    auto& reply = **kept;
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
