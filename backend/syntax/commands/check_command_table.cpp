// The commands about the checks and what they find.

#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/command_table.hpp"

namespace rankdbg {

std::vector<CommandSpec> checkCommands() {
    using Text = std::string_view;
    using arguments::none;
    constexpr Text checks = "Checks";
    return {
        {"findings", "", checks, "", "List what the checks have found",
         "It also says what is no longer checked.", Argument::Other,
         [](Text text) { return none(text, command::ListFindings{}); }, checksGeneration},
        {"suppress", "", checks, "[KIND PLACE]", "Leave a finding out from now on",
         "The arguments are a line of a --suppress file. Without them it takes the findings that the ranks "
         "in "
         "focus stand at. It holds for every rank, and after a `restart`.",
         Argument::Other,
         [](Text text) -> Result<Command> {
             return command::Suppress{text.empty() ? std::nullopt : std::optional<std::string>(text)};
         },
         checksGeneration},
        {"allow", "", checks, "", "Leave out the findings that the ranks stand at, and go on",
         "It is `suppress` and then `continue`. With --against, it passes a place that is allowed to differ.",
         Argument::Other, [](Text text) { return none(text, command::Resume{.suppress = true}); },
         savedRunsGeneration},
        {"heap", "", checks, "[EXPR]",
         "Show the memory in use by rank and line, or the block that EXPR points into",
         "It needs --check-memory. From the second time on it also says what has grown.",
         Argument::Expression,
         [](Text text) -> Result<Command> {
             return text.empty() ? Command(command::ShowHeap{}) : command::DescribeBlock{std::string(text)};
         },
         checksGeneration},
        {"leaks", "", checks, "", "List the blocks that nothing points to, by line",
         "It needs --check-memory.", Argument::Other,
         [](Text text) { return none(text, command::FindLeaks{}); }, checksGeneration},
    };
}

} // namespace rankdbg
