#include "session/commands/commands.hpp"

#include "session/control/failures.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// A rank that cannot tell must not pass for one where it is false.
Task<Result<RankSet>> ranksWhere(Call call, std::string condition) {
    const wire::Query query =
        wire::query::Evaluate{.expression = condition, .calls = true, .want = wire::query::Want::Truth};
    const auto findings = co_await askStopped(call, query);
    RankSet chosen;
    for (const auto& [ranks, answer] : findings.groups) {
        if (answer.error) {
            co_return fail(fmt::format("On {}: {} `on SET group` tests only those ranks.", ranks.describe(),
                                       *answer.error));
        }
        chosen |= answer.value == "true" ? ranks : RankSet();
    }
    if (chosen.empty()) {
        co_return fail(fmt::format("{} is true on no rank in focus, so no group was made.", condition));
    }
    co_return chosen;
}

} // namespace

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
        auto ranks = names.resolve(command.set.value_or(""));
        if (command.condition) {
            ranks = co_await ranksWhere(call, *command.condition);
        }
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

Task<CommandResult> execute(Call call, command::ListFailures /*command*/) {
    const Engine& engine = call.engine;
    auto groups = groupFailures(engine.table, engine.hosts);
    const auto message = groups.empty() ? "No rank has failed." : blameHosts(ranksOf(groups), engine.hosts);
    removeRanks(groups, call.chosen ? engine.table.all() - call.ranks : RankSet());
    CommandResult result{.message = message, .groups = std::move(groups)};
    co_return result;
}

Task<CommandResult> execute(Call call, command::FilterOutput command) {
    auto& shown = call.engine.output.shown;
    if (command.set == "all") { // ranks that are not debugged too
        shown.reset();
    } else if (command.set) {
        const auto ranks = command.set == "none" ? RankSet() : call.engine.names.resolve(*command.set);
        if (!ranks) {
            co_return failed(ranks.error());
        }
        shown = *ranks;
    }
    const auto whose = !shown ? "every rank" : shown->empty() ? "no rank" : shown->describe();
    CommandResult result{.message = "The output of " + whose + " is shown."};
    co_return result;
}

} // namespace rankdbg::session::commands
