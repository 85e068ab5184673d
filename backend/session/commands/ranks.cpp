#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {

Task<CommandResult> execute(Call call, command::Focus command) {
    if (command.set) {
        const auto ranks = call.engine.names.resolve(*command.set);
        if (!ranks) {
            co_return failed(ranks.error());
        }
        call.engine.names.setFocus(*ranks);
        call.engine.listed.reset();
        call.engine.announceSettings();
    }
    CommandResult result{.message = "The focus is " + call.engine.names.focus().describe() + '.'};
    co_return result;
}

Task<CommandResult> execute(Call call, command::NameGroup command) {
    auto& names = call.engine.names;
    if (command.group) {
        const auto ranks = names.resolve(command.set.value_or(""));
        if (const auto defined = ranks ? names.define(*command.group, *ranks) : fail(ranks.error());
            !defined) {
            co_return failed(defined.error());
        }
    }
    CommandResult result{.groups = Answers()};
    for (const auto& [name, ranks] : names.groups()) {
        if (name == command.group.value_or(name)) {
            result.groups->push_back({ranks, {.value = name}});
        }
    }
    if (result.groups->empty()) {
        result.message = "There are no groups. `group NAME SET` makes one.";
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Status /*command*/) {
    CommandResult result{.message = call.engine.job.summary(),
                         .groups = call.engine.table.status(call.ranks)};
    co_return result;
}

} // namespace rankdbg::session::commands
