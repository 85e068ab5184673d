// Types, modules, memory and machine code.

#include "session/commands/commands.hpp"

#include "syntax/commands/memory_format.hpp"

namespace rankdbg::session::commands {
namespace {

Task<Response<reply::Values>> listing(Call call, wire::query::Listing query) {
    auto findings = co_await askStopped(call, query, call.engine.options.mostValues);
    co_return co_await withAdvice(call, std::move(findings.groups));
}

} // namespace

Execution<command::DescribeType> execute(Call call, command::DescribeType command) {
    using wire::query::Want;
    const wire::query::Evaluate query{.expression = command.expression,
                                      .want = command.whole ? Want::WholeType : Want::Type};
    auto findings = co_await askStopped(call, query, call.engine.options.mostValues);
    co_return co_await withAdvice(call, std::move(findings.groups));
}

Execution<command::Examine> execute(Call call, command::Examine command) {
    const auto given = parseMemoryFormat(command.format.value_or(""));
    if (!given) {
        co_return fail(given.error());
    }
    // GDB's own memory of the last format is shared by ranks, and by the agent's own uses of `x`.
    auto& lastText = call.engine.examineFormat;
    const auto last = parseMemoryFormat(lastText).value_or(MemoryFormat());
    auto format = given->after(last);
    if (!command.expression && !given->count) {
        format.count = last.count;
    }
    command.format = format.text();
    format.unit = format.unit && format.letter != 's' ? format.unit : last.unit;
    lastText = format.text();
    const wire::query::Listing wanted{command, call.ranks.size() > 1};
    co_return co_await listing(call, wanted);
}

Execution<command::Disassemble> execute(Call call, command::Disassemble command) {
    if (command.expressions.size() > 2 ||
        command.modifiers.value_or("").find_first_not_of("smrb") != std::string::npos) {
        co_return fail(ErrorKind::Invalid,
                       "`disassemble` takes the modifiers /s, /m and /r, and at most a start and an end.");
    }
    const wire::query::Listing wanted{command, call.ranks.size() > 1};
    co_return co_await listing(call, wanted);
}

Execution<command::Info> execute(Call call, command::Info command) {
    const bool line = command.subject == command::Subject::Line;
    if (line && command.argument) {
        const auto location = co_await resolveLocation(call, command.argument);
        if (!location) {
            co_return fail(location.error());
        }
        command.argument = *location;
    } else if (command.subject == command::Subject::Symbol && !command.argument) {
        co_return fail(ErrorKind::Invalid, "`info symbol` needs an address.");
    }
    const wire::query::Listing wanted{command, line && call.ranks.size() > 1};
    co_return co_await listing(call, wanted);
}

Execution<command::ListModules> execute(Call call, command::ListModules command) {
    auto findings = co_await askStopped(call, command);
    const auto errors = errorsIn(findings.groups);
    Response<reply::Listing> response{{asAnswers<Done>(errors)}, ranksOf(errors) != call.ranks};
    if (response.ok && findings.names.empty() && findings.variables.empty()) {
        response.message =
            command.variables ? "No variable of a Fortran module matches." : "No Fortran module matches.";
    }
    if (command.variables) {
        response.reply.variables = std::move(findings.variables);
    } else {
        response.reply.names = std::move(findings.names);
    }
    co_return response;
}

} // namespace rankdbg::session::commands
