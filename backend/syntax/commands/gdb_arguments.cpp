#include "syntax/commands/gdb_arguments.hpp"

#include "base/text.hpp"
#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/data_arguments.hpp"
#include "syntax/commands/memory_format.hpp"
#include "syntax/commands/printf_format.hpp"

namespace rankdbg::arguments {
namespace {

// Takes the "/4xw" from the front of the text.
std::optional<std::string> takeFormat(std::string_view& text) {
    if (!text.starts_with('/')) {
        return std::nullopt;
    }
    const auto [format, rest] = splitWord(text.substr(1));
    text = rest;
    return std::string(format);
}

// False if one of the comma-separated parts is empty.
bool readList(std::string_view text, std::vector<std::string>& expressions) {
    for (const auto part : splitOutside(text, ',')) {
        expressions.emplace_back(part);
    }
    return std::ranges::none_of(expressions, &std::string::empty);
}

} // namespace

Result<Command> type(std::string_view text, bool whole) {
    if (text.starts_with('/')) {
        return fail("`ptype` and `whatis` take no flags here. GDB's own do: try `gdb ptype/o EXPR`.");
    }
    return text.empty() ? Result<Command>(usage()) : Command(command::DescribeType{std::string(text), whole});
}

Result<Command> examine(std::string_view text) {
    const auto format = takeFormat(text);
    return parseMemoryFormat(format.value_or("")).map([&](const MemoryFormat&) -> Command {
        return command::Examine{unlessEmpty(text), format};
    });
}

Result<Command> printFormatted(std::string_view text) {
    if (!text.starts_with('"')) {
        return usage();
    }
    auto format = takeStringLiteral(text);
    if (!format) {
        return fail("The format has no closing quote.");
    }
    command::Printf command{std::move(*format)};
    text = trim(text);
    if (!text.empty() && (!text.starts_with(',') || !readList(text.substr(1), command.expressions))) {
        return usage();
    }
    return parsePrintfFormat(command.format, command.expressions.size()).map([&](const auto&) -> Command {
        return command;
    });
}

Result<Command> disassemble(std::string_view text) {
    command::Disassemble command{.modifiers = takeFormat(text)};
    if (!text.empty() && (!readList(text, command.expressions) || command.expressions.size() > 2)) {
        return usage();
    }
    return command;
}

Result<Command> info(std::string_view text, command::Subject subject) {
    if (subject == command::Subject::Frame ? !text.empty()
                                           : subject == command::Subject::Symbol && text.empty()) {
        return usage();
    }
    return command::Info{subject, unlessEmpty(text)};
}

Result<Command> modules(std::string_view text) {
    return command::ListModules{.pattern = unlessEmpty(text)};
}

Result<Command> moduleVariables(std::string_view text) {
    auto [word, rest] = splitWord(text);
    if (!word.empty() && std::string_view("functions").starts_with(word)) {
        return fail(
            "rankdbg lists only a module's variables. GDB has the rest: `gdb info module functions`.");
    }
    if (word.empty() || !std::string_view("variables").starts_with(word)) {
        return usage();
    }
    command::ListModules command{.variables = true};
    if (splitWord(rest).first == "-m") {
        const auto [module, after] = splitWord(splitWord(rest).second);
        if (module.empty()) {
            return usage();
        }
        command.module = module;
        rest = after;
    }
    if (rest.starts_with('-')) {
        return usage();
    }
    command.pattern = unlessEmpty(rest);
    return command;
}

Result<Command> condition(std::string_view text) {
    const auto [first, rest] = splitWord(text);
    const auto number = parseInt(first);
    if (!number) {
        return usage();
    }
    return command::SetCondition{BreakpointId{*number}, unlessEmpty(rest)};
}

Result<Command> watchAccess(std::string_view text, Access access) {
    return watch(text).map([&](Command command) {
        std::get<command::Break>(command).access = access;
        return command;
    });
}

Result<Command> breakMatching(std::string_view text) {
    command::BreakMatching command;
    // As in GDB, the first colon ends a file's name unless it is half of a `::` or opens a `[:class:]`.
    const auto colon = text.find(':');
    if (colon != std::string_view::npos && colon > 0 && !text.substr(colon).starts_with("::") &&
        text[colon - 1] != '[') {
        command.file = trim(text.substr(0, colon));
        text = trim(text.substr(colon + 1));
    }
    command.pattern = text;
    if (text.empty() && !command.file) {
        return usage();
    }
    return command;
}

} // namespace rankdbg::arguments
