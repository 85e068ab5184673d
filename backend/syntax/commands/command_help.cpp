#include "base/text.hpp"
#include "syntax/commands/command_table.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

std::string wrap(std::string_view text) {
    constexpr std::size_t width = 78;
    std::string wrapped;
    std::size_t column = 0;
    for (const auto word : split(text, ' ')) {
        if (column > 0) {
            const bool full = column + word.size() >= width;
            wrapped += full ? '\n' : ' ';
            column = full ? 0 : column + 1;
        }
        wrapped += word;
        column += word.size();
    }
    return wrapped;
}

std::string explanation(const CommandSpec& spec) {
    auto text = fmt::format("{}.{}{}", spec.summary, spec.details.empty() ? "" : " ", spec.details);
    for (const auto alias : split(spec.aliases, ' ')) {
        text += fmt::format("{} `{}`", alias.data() == spec.aliases.data() ? " Also:" : ",", alias);
    }
    return spec.aliases.empty() ? text : text + '.';
}

} // namespace

Result<std::string> helpText(const std::optional<std::string>& topic) {
    if (topic) {
        return findCommand(*topic).map(
            [](FoundCommand found) { return found.spec->usage() + '\n' + wrap(explanation(*found.spec)); });
    }
    std::string text;
    std::string_view section;
    for (const auto& spec : commandTable()) {
        if (std::exchange(section, spec.section) != spec.section) {
            text += fmt::format("{}\n", section);
        }
        text += fmt::format("  {:<21} {}\n", spec.name, spec.summary);
    }
    return text + "Commands act on the focus, at first every rank. `help COMMAND` explains one.";
}

std::string commandReferenceMarkdown() {
    std::string text =
        "# Commands\n\n"
        "Commands act on the focus, at first every rank. Any unambiguous prefix of a name works.\n"
        "GDB's other commands are reached through `gdb TEXT`.\n"
        "This page is the output of `rankdbg --command-reference`.\n";
    std::string_view section;
    for (const auto& spec : commandTable()) {
        if (std::exchange(section, spec.section) != spec.section) {
            text += fmt::format("\n## {}\n", section);
        }
        text += fmt::format("\n### `{}`\n\n{}\n", spec.usage(), wrap(explanation(spec)));
    }
    return text;
}

} // namespace rankdbg
