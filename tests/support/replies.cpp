#include "support/replies.hpp"

#include "base/json_names.hpp"

#include <fmt/core.h>

namespace rankdbg::test {

std::string brief(const Place& place) {
    return place.file ? fmt::format("{}:{}", *place.file, place.line.value_or(0))
                      : place.function.value_or("");
}

std::string brief(const BreakpointPlace& breakpoint) {
    return breakpoint.hits      ? fmt::format("{} hits", *breakpoint.hits)
           : breakpoint.pending ? "pending"
                                : brief(breakpoint.place);
}

std::string brief(const RankStatus& status) {
    return nameOf(status.state);
}

std::string summary(const event::CommandResult& result) {
    return std::visit(
        [](const auto& reply) -> std::string {
            if constexpr (requires { *reply.groups; }) {
                return reply.groups ? summary(*reply.groups) : "";
            } else if constexpr (requires { reply.groups; }) {
                return summary(reply.groups);
            } else {
                return "";
            }
        },
        result.reply);
}

std::vector<Variable> variablesOf(const event::CommandResult& result) {
    return std::visit(
        [](const auto& reply) {
            if constexpr (requires { reply.variables; }) {
                return std::optional(reply.variables).value_or(std::vector<Variable>());
            } else {
                return std::vector<Variable>();
            }
        },
        result.reply);
}

} // namespace rankdbg::test
