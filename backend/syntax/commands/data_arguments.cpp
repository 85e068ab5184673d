#include "syntax/commands/data_arguments.hpp"

#include "base/text.hpp"
#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/command_table.hpp"

#include <charconv>

namespace rankdbg::arguments {
namespace {

// What stands where `break` has its location goes to `subject`; the options are those of `break`.
Result<command::Break> breakpointOf(std::string_view text, BreakpointKind kind, std::string& subject) {
    return breakpoint(text, false).map([&](const Command& parsed) {
        auto command = std::get<command::Break>(parsed);
        command.kind = kind;
        subject = std::exchange(command.location, std::nullopt).value_or("");
        return command;
    });
}

} // namespace

Result<Command> assign(std::string_view text) {
    for (auto at = text.find('='); at != std::string_view::npos; at = text.find('=', at + 2)) {
        if (at > 0 && at + 1 < text.size() && text[at + 1] != '=' && text[at - 1] != '!') {
            return command::Assign{std::string(text)};
        }
    }
    return usage();
}

Result<Command> dump(std::string_view text) {
    const bool quoted = text.size() > 1 && text.ends_with('"');
    const auto start = quoted ? text.rfind('"', text.size() - 2) : text.find_last_of(" \t");
    if (start == std::string_view::npos || start == 0) {
        return usage();
    }
    return command::Dump{std::string(trim(text.substr(0, start))),
                         std::string(text.substr(start + 1, text.size() - start - (quoted ? 2 : 1)))};
}

Result<Command> expand(std::string_view text) {
    command::Expand command;
    if (const auto [option, rest] = splitWord(text); option == "--from") {
        const auto [number, after] = splitWord(rest);
        const auto read = std::from_chars(number.begin(), number.end(), command.first);
        if (read.ec != std::errc() || read.ptr != number.end()) {
            return usage();
        }
        text = after;
    }
    command.expression = text;
    return text.empty() ? Result<Command>(usage()) : Command(command);
}

Result<Command> watch(std::string_view text) {
    // GDB's -l asks for what every watchpoint here does.
    const auto [option, rest] = splitWord(text);
    std::string subject;
    auto command = breakpointOf(option == "-l" || option == "-location" ? rest : text,
                                BreakpointKind::Watchpoint, subject);
    if (!command || subject.empty()) {
        return command ? usage() : fail(command.error());
    }
    command->location = subject;
    return *command;
}

Result<Command> trace(std::string_view text) {
    std::string subject;
    auto command = breakpointOf(text, BreakpointKind::Trace, subject);
    const auto [location, rest] = splitWord(subject);
    if (!command || rest.empty()) {
        return command ? usage() : fail(command.error());
    }
    command->location = location;
    for (const auto expression : splitOutside(rest, ',')) {
        if (expression.empty()) {
            return usage();
        }
        command->expressions.emplace_back(expression);
    }
    return *command;
}

Result<Command> catchpoint(std::string_view text, BreakpointKind kind) {
    std::string subject;
    auto command = breakpointOf(text, kind, subject);
    if (!command || (kind != BreakpointKind::Syscall && !subject.empty())) {
        return command ? usage() : fail(command.error());
    }
    command->location = subject;
    return *command;
}

Result<Command> threads(std::string_view text) {
    const bool all = text == "--all";
    return none(all ? "" : text, command::ListThreads{all});
}

Result<Command> thread(std::string_view text) {
    const auto number = parseInt(text);
    return none(number ? "" : text, command::SelectThread{number});
}

Result<Command> filterOutput(std::string_view text) {
    return command::FilterOutput{text.empty() ? std::nullopt : std::optional<std::string>(text)};
}

Result<Command> gdb(std::string_view text) {
    // What would move ranks, select frames or change breakpoints behind our back is done our way.
    const auto found = findCommand(text);
    auto ours = found && found->spec->parse != nullptr && found->spec->parse != gdb &&
                        (found->spec->generation < gdbGeneration || found->spec->name == "condition")
                    ? found->spec->parse(found->arguments)
                    : Result<Command>(usage());
    const auto isAnyOf = [&]<class... Kinds>(Kinds...) {
        return ours && (std::holds_alternative<Kinds>(*ours) || ...);
    };
    using namespace command;
    if (isAnyOf(Break{}, Delete{}, Enable{}, Ignore{}, SetCondition{}, ListBreakpoints{}, Resume{},
                Interrupt{}, SelectFrame{}, SelectThread{})) {
        return ours;
    }
    return expression<RawGdb>(text);
}

} // namespace rankdbg::arguments
