// `where`, with a count of frames and with their variables.

#include "session/commands/commands.hpp"

#include "present/stack_tree.hpp"

namespace rankdbg::session::commands {
namespace {

Task<std::vector<FrameLocals>> localsOf(Call call, Answers stacks) {
    std::map<std::pair<int, Place>, RankSet> ranksAt;
    for (const auto& [ranks, stack] : stacks) {
        int level = stack.firstLevel.value_or(0);
        for (const auto& frame : stack.frames.value_or(std::vector<Frame>())) {
            if (frame.kind == FrameKind::User && frame.place.line) {
                ranksAt[{level, frame.place}] |= ranks;
            }
            ++level;
        }
    }
    std::vector<FrameLocals> frames;
    for (const auto& [where, ranks] : ranksAt) {
        const Call those{call.engine, ranks};
        const wire::Query query = command::Locals{command::Scope::Both, where.first};
        auto findings = co_await askStopped(those, query, call.engine.options.mostValues);
        RankSet answered = ranks;
        for (const auto& [failing, answer] : findings.groups) {
            if (answer.error) {
                frames.push_back({failing, where.first, where.second, {}, answer.error});
                answered -= failing;
            }
        }
        if (!answered.empty()) {
            frames.push_back({answered, where.first, where.second, std::move(findings.variables)});
        }
    }
    co_return frames;
}

} // namespace

Task<CommandResult> execute(Call call, command::Where command) {
    if (command.count == 0 || (command.locals && command.full)) {
        co_return failed(Error{
            command.count == 0
                ? "A count of frames cannot be 0."
                : "The frames inside MPI have no variables to show. Ask for `full` or `--mpi`, not both."});
    }
    auto stacks = (co_await askStopped(call, command)).groups;
    auto result =
        fromGroups(command.count ? shortenStacks(std::move(stacks), *command.count) : std::move(stacks));
    if (command.locals) {
        result.frameLocals = co_await localsOf(call, *result.groups);
    }
    co_return result;
}

} // namespace rankdbg::session::commands
