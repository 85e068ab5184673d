// `where`, with a count of frames and with their variables.

#include "session/commands/commands.hpp"

#include "present/stack_tree.hpp"

namespace rankdbg::session::commands {
namespace {

Task<std::vector<FrameLocals>> localsOf(Call call, Answers<Backtrace> stacks) {
    std::map<std::pair<int, Place>, RankSet> ranksAt;
    for (const auto& [ranks, stack] : stacks) {
        if (!stack) {
            continue;
        }
        int level = stack->firstLevel.value_or(0);
        for (const auto& frame : stack->frames) {
            if (frame.kind == FrameKind::User && frame.place.line) {
                ranksAt[{level, frame.place}] |= ranks;
            }
            ++level;
        }
    }
    std::vector<FrameLocals> frames;
    for (const auto& [where, ranks] : ranksAt) {
        auto those = call.on(ranks);
        those.at.frame = where.first;
        const command::Locals query{command::Scope::Both};
        auto findings = co_await askStopped(those, query, call.engine.options.mostValues);
        RankSet answered = ranks;
        for (const auto& [failing, error] : errorsIn(findings.groups)) {
            frames.push_back({failing, where.first, where.second, {}, error.message, error.kind});
            answered -= failing;
        }
        if (!answered.empty()) {
            frames.push_back({answered, where.first, where.second, std::move(findings.variables)});
        }
    }
    co_return frames;
}

} // namespace

Execution<command::Where> execute(Call call, command::Where command) {
    if (command.count == 0 || (command.locals && command.full)) {
        co_return fail(
            ErrorKind::Invalid,
            command.count == 0
                ? "A count of frames cannot be 0."
                : "The frames inside MPI have no variables to show. Ask for `full` or `--mpi`, not both.");
    }
    auto stacks = (co_await askStopped(call, command)).groups;
    auto response = respond(
        reply::Stacks{command.count ? shortenStacks(std::move(stacks), *command.count) : std::move(stacks)});
    if (command.locals) {
        response.reply.frameLocals = co_await localsOf(call, response.reply.groups);
    }
    co_return response;
}

} // namespace rankdbg::session::commands
