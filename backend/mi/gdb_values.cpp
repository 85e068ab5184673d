// The calls that evaluate and show C and C++ values, with the help of the scripts in python/.

#include "base/text.hpp"
#include "mi/connection.hpp"
#include "mi/gdb.hpp"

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

} // namespace

Task<Result<Shown>> Gdb::show(Context context, std::string expression, std::optional<char> format,
                              bool asAtPrompt) {
    const bool prompt = format || asAtPrompt;
    const auto line = format                  ? fmt::format("output/{} {}", *format, expression)
                      : hasOperators_ == true ? fmt::format("python _rankdbg['output_with_references']({})",
                                                            pythonString(expression))
                                              : "output " + expression;
    auto command = prompt ? Command::console(line) : Command("-data-evaluate-expression").quoted(expression);
    return decoded(connection_->send(command.in(context)), [prompt](const Reply& reply) {
        return Shown{prompt ? std::string(trim(reply.console)) : reply.fields.string("value").value_or(""),
                     printerFailureIn(reply)};
    });
}

Task<bool> Gdb::defineOperators() {
    if (!std::exchange(operatorsSent_, true)) {
        connection_->send(Command::console(
            fmt::format("python _rankdbg = {{}}; exec({}, _rankdbg)", pythonString(operatorsInPython))));
    }
    if (!hasOperators_) {
        const auto defined = co_await connection_->send(Command::console("python _rankdbg['hold']"));
        hasOperators_ = defined.has_value();
    }
    co_return hasOperators_ == true;
}

Task<Result<Held>> Gdb::hold(Context context, std::string expression, bool repeatable, bool formatted,
                             std::string keepAs) {
    const auto line = fmt::format("python _rankdbg['hold']({}, {}, {}, {})", pythonString(expression),
                                  pythonBool(repeatable), pythonBool(formatted), pythonString(keepAs));
    const auto reply = co_await connection_->send(Command::console(line).in(context));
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
        co_return fail(std::move(said));
    }
    const auto end = said.find('\n');
    co_return kind == '=' ? Held{.scalar = std::move(said)}
                          : Held{.text = said.substr(end + 1), .className = said.substr(0, end)};
}

} // namespace rankdbg::mi
