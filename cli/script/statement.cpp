#include "cli/script/script.hpp"

#include "base/text.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::script {
namespace {

using Text = std::string_view;

// Where a # that follows a blank, outside quotes, starts a comment.
std::size_t commentIn(Text line) {
    char quote = 0;
    for (std::size_t at = 1; at < line.size(); ++at) {
        const char c = line[at];
        if (quote != 0) {
            at += c == '\\' ? 1 : 0;
            quote = c == quote ? '\0' : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '#' && (line[at - 1] == ' ' || line[at - 1] == '\t')) {
            return at;
        }
    }
    return Text::npos;
}

// These take the rest of their line as it is.
bool takesText(Text line) {
    auto found = findCommand(line);
    if (found && found->spec->name == "on") {
        found = findCommand(splitRankSet(found->arguments).second);
    }
    return found &&
           (found->spec->name == "echo" || found->spec->name == "input" || found->spec->name == "gdb");
}

std::string unquoted(Text text) {
    const bool quoted = text.size() > 1 && (text.front() == '"' || text.front() == '\'') &&
                        text.find(text.front(), 1) == text.size() - 1;
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

std::optional<io::Duration> secondsIn(const std::string& text) {
    char* end = nullptr;
    const double seconds = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !(seconds > 0 && seconds < 1e8)) {
        return std::nullopt;
    }
    return std::chrono::ceil<io::Duration>(std::chrono::duration<double>(seconds));
}

// False if the text does not fit the statement's usage.
bool readArguments(Statement& statement, Text text) {
    switch (statement.kind) {
    case Kind::Echo: // GDB's needs its \n
        statement.argument = replaced(replaced(unquoted(text), "\\n", "\n"), "\\t", "\t");
        return true;
    case Kind::Snapshot:
    case Kind::Source:
        statement.argument = unquoted(text);
        return statement.kind == Kind::Snapshot || !statement.argument.empty();
    case Kind::Sleep:
    case Kind::Timeout:
        statement.time = secondsIn(std::string(text));
        return statement.time || (statement.kind == Kind::Timeout && text == "off");
    case Kind::Repeat:
        statement.count = parseInt(text).value_or(-1);
        return statement.count >= 0;
    case Kind::While:
    case Kind::If:
        statement.any = splitWord(text).first == "--any";
        statement.argument = statement.any ? splitWord(text).second : text;
        return !statement.argument.empty();
    case Kind::Commands: {
        const auto numbers = parseCommand("delete " + std::string(text));
        if (numbers) {
            statement.breakpoints = std::get<command::Delete>(numbers->command).breakpoints;
        }
        return numbers.has_value();
    }
    default:
        return text.empty();
    }
}

} // namespace

std::string commandOf(Text line) {
    std::string text(withoutByteOrderMark(line));
    // No-break spaces come with text that was copied from a web page. One inside quotes may be meant.
    const auto quote = std::min(text.find_first_of("\"'"), text.size());
    text = replaced(text.substr(0, quote), "\u00A0", " ") + text.substr(quote);
    line = trim(text);
    return std::string(line.starts_with('#') ? ""
                       : takesText(line)     ? line
                                             : trim(line.substr(0, commentIn(line))));
}

Kind kindOf(Text command) {
    static const std::map<Text, Kind> kinds = {{"echo", Kind::Echo},     {"snapshot", Kind::Snapshot},
                                               {"sleep", Kind::Sleep},   {"set timeout", Kind::Timeout},
                                               {"source", Kind::Source}, {"repeat", Kind::Repeat},
                                               {"while", Kind::While},   {"if", Kind::If},
                                               {"else", Kind::Else},     {"commands", Kind::Commands},
                                               {"end", Kind::End}};
    const auto found = findCommand(command);
    return found && kinds.contains(found->spec->name) ? kinds.at(found->spec->name) : Kind::Command;
}

Result<Statement> parseStatement(const std::string& command) {
    Statement statement{.kind = kindOf(command), .text = command};
    if (statement.kind != Kind::Command) {
        if (const auto found = findCommand(command); !readArguments(statement, found->arguments)) {
            return fail(fmt::format("\"{}\" does not fit. Usage: {}", command, found->spec->usage()));
        }
    }
    return statement;
}

void forEach(const Script& script, const std::function<void(const Statement&)>& visit) {
    for (const auto& statement : script) {
        visit(statement);
        forEach(statement.body, visit);
        if (statement.otherwise) {
            forEach(*statement.otherwise, visit);
        }
    }
}

} // namespace rankdbg::cli::script
