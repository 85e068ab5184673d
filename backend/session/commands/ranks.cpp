#include "session/commands/commands.hpp"

#include "session/control/failures.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// A rank that cannot tell must not pass for one where it is false.
Task<Result<RankSet>> ranksWhere(Call call, std::string condition) {
    const wire::query::Evaluate query{
        .expression = condition, .calls = true, .want = wire::query::Want::Truth};
    const auto findings = co_await askStopped(call, query);
    RankSet chosen;
    for (const auto& [ranks, answer] : findings.groups) {
        if (!answer) {
            co_return fail(answer.error().kind,
                           fmt::format("On {}: {} `on SET group` tests only those ranks.", ranks.describe(),
                                       answer.error().message));
        }
        chosen |= answer->value == "true" ? ranks : RankSet();
    }
    if (chosen.empty()) {
        co_return fail(ErrorKind::NotFound,
                       fmt::format("{} is true on no rank in focus, so no group was made.", condition));
    }
    co_return chosen;
}

} // namespace

Execution<command::Focus> execute(Call call, command::Focus command) {
    if (command.set) {
        const auto ranks = call.engine.names.resolve(*command.set);
        if (!ranks) {
            co_return fail(ranks.error());
        }
        call.engine.names.setFocus(*ranks);
        call.engine.listed.reset();
        call.engine.announceSettings();
    }
    co_return respondWith("The focus is " + call.engine.names.focus().describe() + '.');
}

Execution<command::NameGroup> execute(Call call, command::NameGroup command) {
    auto& names = call.engine.names;
    if (command.group) {
        auto ranks = names.resolve(command.set.value_or(""));
        if (command.condition) {
            ranks = co_await ranksWhere(call, *command.condition);
        }
        if (const auto defined = ranks ? names.define(*command.group, *ranks) : fail(ranks.error());
            !defined) {
            co_return fail(defined.error());
        }
    }
    Response<reply::NamedGroups> response;
    for (const auto& [name, ranks] : names.groups()) {
        if (name == command.group.value_or(name)) {
            response.reply.groups.push_back({ranks, {.value = name}});
        }
    }
    if (response.reply.groups.empty()) {
        response.message = "There are no groups. `group NAME SET` makes one.";
    }
    co_return response;
}

Execution<command::Status> execute(Call call, command::Status /*command*/) {
    co_return Response<reply::Statuses>{.reply = {call.engine.table.status(call.ranks)},
                                        .message = call.engine.job.summary()};
}

Execution<command::ListFailures> execute(Call call, command::ListFailures /*command*/) {
    const Engine& engine = call.engine;
    auto groups = groupFailures(engine.table, engine.hosts);
    const auto message = groups.empty() ? "No rank has failed." : blameHosts(ranksOf(groups), engine.hosts);
    removeRanks(groups, call.chosen ? engine.table.all() - call.ranks : RankSet());
    co_return Response<reply::Failures>{.reply = {std::move(groups)}, .message = message};
}

Execution<command::FilterOutput> execute(Call call, command::FilterOutput command) {
    auto& shown = call.engine.output.shown;
    if (command.set == "all") { // ranks that are not debugged too
        shown.reset();
    } else if (command.set) {
        const auto ranks = command.set == "none" ? RankSet() : call.engine.names.resolve(*command.set);
        if (!ranks) {
            co_return fail(ranks.error());
        }
        shown = *ranks;
    }
    const auto whose = !shown ? "every rank" : shown->empty() ? "no rank" : shown->describe();
    co_return respondWith("The output of " + whose + " is shown.");
}

} // namespace rankdbg::session::commands
