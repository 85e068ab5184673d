// Results as short texts, and as the type of reply that a test expects.
#pragma once

#include "api/command_result.hpp"
#include "base/text.hpp"

#include <stdexcept>

namespace rankdbg::test {

// "ring.c:12", or the function's name.
std::string brief(const Place& place);
std::string brief(const BreakpointPlace& breakpoint);
std::string brief(const RankStatus& status);

template <class T>
std::string brief(const T& answer) {
    if constexpr (requires { answer.error(); }) {
        return answer ? brief(*answer) : "error: " + answer.error().message;
    } else if constexpr (requires { answer.value; }) {
        return answer.value;
    } else if constexpr (requires { answer.text; }) {
        return answer.text.value;
    } else if constexpr (requires { answer.place; }) {
        return brief(answer.place);
    } else {
        return "";
    }
}

// "0-1: 0; 2-3: error: ...", or each group's state or place.
template <class T>
std::string summary(const Groups<T>& groups) {
    std::vector<std::string> parts;
    parts.reserve(groups.size());
    for (const auto& [ranks, answer] : groups) {
        parts.push_back(ranks.toString() + ": " + brief(answer));
    }
    return join(parts, "; ");
}
std::string summary(const event::CommandResult& result);

// Throws if the result has another type of reply.
template <class Reply>
Reply replyOf(const event::CommandResult& result) {
    if (const auto* reply = result.as<Reply>()) {
        return *reply;
    }
    throw std::runtime_error(result.command + " has no reply " + std::string(Reply::name) + ". " +
                             result.error.value_or(""));
}

// Those of any reply that has some.
std::vector<Variable> variablesOf(const event::CommandResult& result);

} // namespace rankdbg::test
