#include "mi/breakpoints.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/decode.hpp"
#include "mi/standard_library.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

// "Hardware watchpoint 3: ..." and "Catchpoint 3 (syscall ...)" give 3.
BreakpointNumber numberIn(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    return {parseInt(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0)};
}

Breakpoint insertedIn(const Reply& reply) {
    const auto* fields = reply.fields.find("bkpt");
    auto breakpoint = fields != nullptr ? decodeBreakpoint(*fields) : Breakpoint{};
    if (breakpoint.sites.empty() && !trim(reply.log).empty()) {
        breakpoint.whyPending = errorFromGdb(std::string(trim(reply.log)));
    }
    return breakpoint;
}

// For FILE:LINE, GDB 13 reads the selected process's prologue from another process's memory, and then leaves
// that site ahead of the prologue, where the arguments are not yet set. So no process may be selected.
bool isFileAndLine(std::string_view location) {
    const auto colon = location.rfind(':');
    return colon != std::string_view::npos && parseInt(trim(location.substr(colon + 1)));
}

Task<Result<std::string>> saidOn(Connection& connection, ThreadId thread, const std::string& line) {
    return decoded(connection.send(Command::console(line).on(thread)),
                   [](const Reply& reply) { return reply.console; });
}

} // namespace

Task<Result<Reply>> Breakpoints::create(Command command) {
    const auto newest = [this] {
        return decoded(connection_.send(Command("-data-evaluate-expression").as(Language::C).word("$bpnum")),
                       [](const Reply& reply) { return reply.fields.number("value").value_or(0); });
    };
    for (;;) {
        connection_.send(Command::deselectThread());
        auto before = newest();
        auto creating = connection_.send(command);
        auto after = newest();
        auto reply = co_await creating;
        if (reply) {
            co_return reply;
        }
        // Asked at once: the news of the end may be right behind the error.
        auto ending = awaitEndingProcess && reply.error().kind == ErrorKind::Unavailable
                          ? std::optional(awaitEndingProcess())
                          : std::nullopt;
        // GDB keeps a breakpoint that it could not write, and then fails every later one.
        const auto old = co_await before;
        if (const auto kept = co_await after; kept && kept != old) {
            remove(BreakpointNumber{*kept});
        }
        bool ended = false;
        if (ending) {
            ended = co_await *ending;
        }
        if (!ended) {
            co_return reply;
        }
    }
}

Task<Result<Breakpoint>> Breakpoints::insert(std::string location, InferiorId inferior, bool enabled) {
    constexpr std::string_view exactly = "-qualified "; // MI takes it only as an option of its own
    const bool exact = location.starts_with(exactly);
    if (exact && connection_.majorVersion() == 10) { // whose MI lacks that option
        return insertAtPrompt(std::move(location), inferior, enabled);
    }
    auto command = Command("-break-insert")
                       .word(exact ? "--qualified -f" : "-f")
                       .word(enabled ? "--" : "-d --")
                       .quoted(location.substr(exact ? exactly.size() : 0));
    return decoded(create(isFileAndLine(location) ? command : command.on(inferior)), insertedIn);
}

Task<Result<Breakpoint>> Breakpoints::insertAtPrompt(std::string location, InferiorId inferior,
                                                     bool enabled) {
    const auto command = Command::console("with breakpoint pending on -- break " + location).on(inferior);
    const auto reply = co_await create(command);
    if (!reply) {
        co_return fail(reply.error());
    }
    const std::string_view said = reply->console; // a note on other breakpoints there may come first
    const auto number = numberIn(said.substr(std::min(said.rfind("Breakpoint "), said.size())));
    if (!enabled) {
        connection_.send(Command("-break-disable").word(number.value));
    }
    co_return co_await read(number);
}

// GDB evaluates an address again in every process that loads a library, and gives the breakpoint a site
// there. It takes "not found" in another process for an answer, and only C++'s call of an unknown function
// gives that.
Task<Result<BreakpointNumber>> Breakpoints::insertAt(InferiorId inferior, Address address) {
    // Not MI's --language, which GDB 13 overrides as soon as it looks at a Fortran frame.
    const auto line =
        fmt::format("with language c++ -- break *($_inferior == {} ? {:#x} : rankdbg_in_another_process(0))",
                    inferior.value, address);
    return decoded(create(Command::console(line).on(inferior)), [](const Reply& reply) {
        // A note on other breakpoints at that address may come first.
        const std::string_view said = reply.console;
        return numberIn(said.substr(std::min(said.rfind("Breakpoint ", said.find(" at 0x")), said.size())));
    });
}

Task<Result<Breakpoint>> Breakpoints::insertCallback(std::string location) {
    Command command("-break-insert");
    if (connection_.hasPythonFunctions()) {
        command.word("-c").quoted(fmt::format("$_caller_matches(\"{}\")", standardLibraryPattern));
    }
    if (isFileAndLine(location)) {
        connection_.send(Command::deselectThread());
    }
    return decoded(connection_.send(command.word("--").quoted(location)), insertedIn);
}

Task<Result<Breakpoint>> Breakpoints::read(BreakpointNumber number) {
    const auto reply = co_await connection_.send(Command("-break-info").word(number.value));
    const auto* table = reply ? reply->fields.find("BreakpointTable") : nullptr;
    if (table == nullptr || table->list("body").empty()) {
        co_return fail("The breakpoint is gone.");
    }
    co_return decodeBreakpoint(table->list("body").front());
}

Task<Result<>> Breakpoints::enableSites(BreakpointNumber number, std::vector<int> indices, bool enabled) {
    Command command(enabled ? "-break-enable" : "-break-disable");
    for (const int index : indices) {
        command.word(fmt::format("{}.{}", number.value, index));
    }
    return done(connection_.send(command));
}

Task<Result<>> Breakpoints::remove(BreakpointNumber number) {
    return done(connection_.send(Command("-break-delete").word(number.value)));
}

void Breakpoints::makePlain(BreakpointNumber number) {
    connection_.send(Command("-break-enable").word(number.value));
    connection_.send(Command("-break-condition").word(number.value));
    connection_.send(Command("-break-after").word(number.value).word(0));
}

Task<Result<std::vector<Breakpoint>>> Breakpoints::list() {
    const auto reply = co_await connection_.send(Command("-break-list"));
    co_return reply.map([](const Reply& done) {
        std::vector<Breakpoint> all;
        if (const auto* table = done.fields.find("BreakpointTable")) {
            for (const auto& breakpoint : table->list("body")) {
                all.push_back(decodeBreakpoint(breakpoint));
            }
        }
        return all;
    });
}

Task<Result<BreakpointNumber>> Breakpoints::watchTarget(ThreadId thread, std::string pointer,
                                                        std::optional<Access> access) {
    // GDB parses the expression again and again, in whichever language it then has. This one suits all.
    const auto line = (!access ? "watch *" : access == Access::Read ? "rwatch *" : "awatch *") + pointer;
    const auto said = co_await saidOn(connection_, thread, line);
    if (said && !said->starts_with("Hardware")) { // GDB would single-step the rank instead
        remove(numberIn(*said));
        co_return fail("The processor cannot watch it. Watch one element or component.");
    }
    co_return said.map(numberIn);
}

Task<Result<BreakpointNumber>> Breakpoints::catchSyscalls(ThreadId thread, std::string names) {
    co_return (co_await saidOn(connection_, thread, "catch syscall " + names)).map(numberIn);
}

Task<Result<>> Breakpoints::checkExpression(ThreadId thread, Address address, std::string expression) {
    // GDB parses a condition in the scope of its address, whether or not the process is stopped.
    const auto command = Command("-break-insert")
                             .on(thread)
                             .word("-d -c")
                             .quoted(expression)
                             .word(fmt::format("*{:#x}", address));
    const auto reply = co_await connection_.send(command);
    if (!reply) {
        co_return fail(reply.error());
    }
    if (const auto* fields = reply->fields.find("bkpt")) {
        remove(decodeBreakpoint(*fields).number);
    }
    constexpr std::string_view warning = "disabling:\n"; // cuda-gdb only warns of a wrong condition
    if (const auto at = reply->log.find(warning); at != std::string::npos) {
        co_return fail(
            errorFromGdb(std::string(trim(std::string_view(reply->log).substr(at + warning.size())))));
    }
    co_return Result<>();
}

} // namespace rankdbg::mi
