#include "mi/expressions.hpp"

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/decode.hpp"

#include <fmt/core.h>

namespace rankdbg::mi {
namespace {

constexpr std::string_view operatorsInPython =
#include "operators_python.inc"
    ;

// MI's escapes are Python's too.
std::string pythonString(std::string_view text) {
    return quote(text);
}

const char* pythonBool(bool value) {
    return value ? "True" : "False";
}

// Python Exception <class 'gdb.error'>: There is no member named _M_p.
std::optional<std::string> printerFailureIn(const Reply& reply) {
    const auto at = reply.log.find("Python Exception");
    if (at == std::string::npos) {
        return std::nullopt;
    }
    const auto line = split(std::string_view(reply.log).substr(at), '\n').front();
    return std::string(trim(line.substr(std::min(line.find('>') + 2, line.size()))));
}

Task<Result<Held>> heldIn(Task<Result<Reply>> holding) {
    const auto reply = co_await holding;
    if (!reply) {
        co_return fail(reply.error());
    }
    const auto mark = reply->console.rfind("\n\x1e");
    if (mark == std::string::npos || mark + 2 == reply->console.size()) {
        co_return fail("GDB gave no value.");
    }
    const char kind = reply->console[mark + 2];
    auto said = reply->console.substr(mark + 3);
    if (kind == '!') {
        co_return fail(errorFromGdb(std::move(said)));
    }
    const auto end = said.find('\n');
    co_return kind == '=' ? Held{.scalar = std::move(said)}
                          : Held{.text = said.substr(end + 1), .className = said.substr(0, end)};
}

// GDB leaves a call that has hit a breakpoint on the stack, and the thread would later halt for good at its
// end. Returning from the called function takes the call back, as GDB does by itself after a signal.
template <class T>
Task<Result<T>> withoutHaltedCall(Connection* connection, ThreadId thread, Task<Result<T>> evaluating) {
    auto value = co_await evaluating;
    if (value ||
        value.error().message.find("stopped while in a function called from GDB") == std::string::npos) {
        co_return value;
    }
    auto listing = connection->send(Command("-stack-list-frames").on(thread));
    const auto stack = co_await listing;
    const auto frames = stack ? stack->fields.list("stack") : std::vector<Value>();
    const auto call = std::ranges::find(frames, "<function called from gdb>",
                                        [](const auto& frame) { return frame.string("func").value_or(""); });
    if (call == frames.begin() || call == frames.end()) {
        co_return value;
    }
    const Context called{thread, static_cast<int>(call - frames.begin()) - 1};
    auto returning = connection->send(Command::console("return").in(called));
    if (const auto returned = co_await returning; !returned) {
        co_return value;
    }
    co_return fail(
        fmt::format("The call was broken off in {}, by a breakpoint or a failure. It did not run to its end.",
                    frames.front().string("func").value_or("the function")));
}

} // namespace

Task<Result<std::string>> Expressions::evaluate(Context context, std::string expression, Language language) {
    const auto command = Command("-data-evaluate-expression").in(context).as(language).quoted(expression);
    return withoutHaltedCall(&connection_, context.thread,
                             decoded(connection_.send(command), [](const Reply& reply) {
                                 return reply.fields.string("value").value_or("");
                             }));
}

Task<Result<Shown>> Expressions::show(Context context, std::string expression, std::optional<char> format,
                                      bool asAtPrompt) {
    const bool prompt = format || asAtPrompt;
    const auto line = format                  ? fmt::format("output/{} {}", *format, expression)
                      : hasOperators_ == true ? fmt::format("python _rankdbg['output_with_references']({})",
                                                            pythonString(expression))
                                              : "output " + expression;
    auto command = prompt ? Command::console(line) : Command("-data-evaluate-expression").quoted(expression);
    auto showing = decoded(connection_.send(command.in(context)), [prompt](const Reply& reply) {
        return Shown{prompt ? std::string(trim(reply.console)) : reply.fields.string("value").value_or(""),
                     printerFailureIn(reply)};
    });
    return withoutHaltedCall(&connection_, context.thread, std::move(showing));
}

Task<bool> Expressions::defineOperators() {
    if (!std::exchange(operatorsSent_, true)) {
        connection_.send(Command::console(
            fmt::format("python _rankdbg = {{}}; exec({}, _rankdbg)", pythonString(operatorsInPython))));
    }
    if (!hasOperators_) {
        const auto defined = co_await connection_.send(Command::console("python _rankdbg['hold']"));
        hasOperators_ = defined.has_value();
    }
    co_return hasOperators_ == true;
}

Task<Result<Held>> Expressions::hold(Context context, std::string expression, bool repeatable, bool formatted,
                                     std::string keepAs) {
    const auto line = fmt::format("python _rankdbg['hold']({}, {}, {}, {})", pythonString(expression),
                                  pythonBool(repeatable), pythonBool(formatted), pythonString(keepAs));
    return withoutHaltedCall(&connection_, context.thread,
                             heldIn(connection_.send(Command::console(line).in(context))));
}

void Expressions::allowCalls(bool allowed) {
    if (std::exchange(callsAllowed_, allowed) != allowed) {
        connection_.send(Command("-gdb-set").word("may-call-functions").word(allowed ? "on" : "off"));
    }
}

Task<Result<std::string>> Expressions::typeOf(Context context, std::string expression, bool unrolled) {
    // In parentheses, or a leading / would be an option.
    const auto line = (unrolled ? "ptype (" : "whatis (") + expression + ')';
    const auto reply = co_await connection_.send(Command::console(line).in(context));
    co_return reply.map([](const Reply& done) {
        std::string_view type = done.console;
        type.remove_prefix(type.starts_with("type = ") ? 7 : 0);
        if (const auto end = type.find("*/\n"); type.starts_with("/* real type") && end != type.npos) {
            type.remove_prefix(end + 3);
        }
        return std::string(trim(type));
    });
}

Task<Result<std::string>> Expressions::expandMacros(Context context, std::string expression) {
    const auto reply = co_await connection_.send(Command::console("macro expand " + expression).in(context));
    co_return reply.map([](const Reply& done) {
        return std::string(trim(std::string_view(done.console).substr(done.console.find(':') + 1)));
    });
}

Task<Result<std::vector<std::string>>> Expressions::complete(Context context, std::string text,
                                                             bool location) {
    const std::string lead = location ? "break " : "print ";
    return decoded(connection_.send(Command("-complete").in(context).quoted(lead + text)),
                   [length = lead.size()](const Reply& reply) {
                       std::vector<std::string> matches;
                       for (const auto& match : reply.fields.list("matches")) {
                           matches.push_back(match.text.substr(std::min(length, match.text.size())));
                       }
                       return matches;
                   });
}

} // namespace rankdbg::mi
