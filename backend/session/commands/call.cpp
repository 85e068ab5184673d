#include "session/commands/call.hpp"

#include "base/text.hpp"

namespace rankdbg::session::commands {
namespace {

Task<std::optional<std::string>> adviseOnUnknownName(Call call, Group<Error> failure) {
    if (failure.value.kind == ErrorKind::NoDebugInfo) {
        co_return "The program has no debug information. Compile it with -g.";
    }
    const auto parts = split(failure.value.message, '"'); // such an error quotes the name
    if (failure.value.kind != ErrorKind::NoSymbol || parts.size() < 2) {
        co_return std::nullopt;
    }
    const command::Locals query{command::Scope::Both};
    const auto locals = co_await askOne(call, failure.ranks, query);
    if (const auto errors = errorsIn(locals.groups); !errors.empty()) {
        co_return errors.front().value.message;
    }
    std::vector<std::string> names;
    names.reserve(locals.variables.size());
    for (const auto& variable : locals.variables) {
        names.push_back(variable.name);
    }
    co_return std::string(trim(suggest(parts[1], names) +
                               " `info locals` lists this frame's variables; `up` goes to its caller."));
}

} // namespace

Task<Response<reply::Values>> withAdvice(Call call, Answers<ValueText> groups) {
    auto response = respond(reply::Values{std::move(groups)});
    if (!response.ok && !response.reply.groups.empty()) {
        const auto first = errorsIn(response.reply.groups).front();
        response.message = co_await adviseOnUnknownName(call, first);
    }
    co_return response;
}

RankSet oneRankOfEachPlace(const Call& call) {
    constexpr int most = 8;
    RankSet chosen;
    for (const auto& [ranks, stop] : onlyRanks(call.engine.table.lastStops(), call.live())) {
        chosen |= chosen.size() < most ? RankSet(ranks.front()) : RankSet();
    }
    return chosen;
}

Task<> refreshWatches(Call call) {
    if (call.engine.watches.numbers().size() > 1) { // $rank alone cannot have changed
        co_await call.engine.watches.show(call.stopped());
    }
}

} // namespace rankdbg::session::commands
