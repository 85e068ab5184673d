#include "mi/execution.hpp"

#include "mi/connection.hpp"

#include "mi/processes.hpp"
#include <array>
#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

std::string_view operationOf(Move move) {
    constexpr std::array operations = {"-exec-continue",        "-exec-next",   "-exec-step",
                                       "-exec-until",           "-exec-finish", "-exec-step-instruction",
                                       "-exec-next-instruction"};
    return operations.at(static_cast<std::size_t>(move));
}

Task<> reportRefusal(Task<Result<Reply>> reply, std::function<void(const Error&)> refused) {
    if (const auto result = co_await reply; !result) {
        refused(result.error());
    }
}

} // namespace

void GdbExecution::move(Context context, Move move, const std::function<void(const Error&)>& refused,
                        std::optional<Address> to) {
    processes_.willRun(true);
    Command command(operationOf(move));
    // Alone among these, `until` ignores mi-async, and GDB would run no other rank meanwhile.
    if (move == Move::Until) {
        command.word(to ? fmt::format("*{:#x} &", *to) : "&");
    }
    reportRefusal(
        connection_.send(move == Move::Finish ? command.in(context) : command.on(context.thread), refused),
        refused);
}

void GdbExecution::deliver(ThreadId thread, const std::string& signal,
                           const std::function<void(const Error&)>& refused) {
    processes_.willRun(true);
    reportRefusal(connection_.send(Command::console("signal " + signal + " &").on(thread), refused), refused);
}

// Never --all, which crashes GDB once any of its processes has exited, nor --thread-group, which misses a
// thread that GDB itself holds for a moment, as between the instructions of a step.
void GdbExecution::interrupt(ThreadId thread) {
    connection_.send(Command("-exec-interrupt").on(thread));
}

Task<Result<std::string>> GdbExecution::queueSignal(ThreadId thread, const std::string& signal) {
    return connection_.console("queue-signal " + signal, Context{thread});
}

Task<Result<std::string>> GdbExecution::runForUser(Context context, std::string line) {
    processes_.willRun(false); // it may move a thread
    const auto reply = co_await connection_.send(Command::console(line).in(context));
    co_return reply.map([](const Reply& done) { return done.console + done.log; });
}

} // namespace rankdbg::mi
