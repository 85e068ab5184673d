// How a front end is handed a request's result, and what the request may have put out of date.
#pragma once

#include "api/command_result.hpp"
#include "api/commands.hpp"

#include <functional>
#include <memory>

namespace rankdbg::client {

// For events and commands.
template <class... Kinds, class Variant>
bool isAnyOf(const Variant& value) {
    return (std::holds_alternative<Kinds>(value) || ...);
}

// Shared, since a result for 100,000 ranks is too large to copy.
using SharedResult = std::shared_ptr<const event::CommandResult>;
using ResultHandler = std::function<void(const SharedResult&)>;

// The reply is empty if the command failed as a whole.
template <class Reply>
const Reply& replyOf(const event::CommandResult& result) {
    static const Reply none;
    const auto* given = result.as<Reply>();
    return given != nullptr ? *given : none;
}

template <class Kind>
using ReplyHandler = std::function<void(const event::CommandResult&, const typename Kind::Reply&)>;

// Hands the result of that kind of command to a handler that takes its typed reply too.
template <class Kind>
ResultHandler withReply(ReplyHandler<Kind> handler) {
    return [handler = std::move(handler)](const SharedResult& result) {
        handler(*result, replyOf<typename Kind::Reply>(*result));
    };
}

// The ranks that a request is for: the focus, a set, or a name such as "all".
struct RankChoice {
    RankChoice() = default;
    RankChoice(const RankSet& ranks) : text(ranks.toString()) {}
    RankChoice(const char* name) : text(name) {}

    std::optional<std::string> text;
};

// Why a command failed: as a whole, or else on the lowest rank.
Error firstErrorOf(const event::CommandResult& result);

// What a front end must read again after a command, although no event says so. Stacks take values with them.
enum class Outdated { Nothing, Values, Stacks };
Outdated outdatedBy(const Command& command);

} // namespace rankdbg::client
