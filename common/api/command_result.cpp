#include "api/command_result.hpp"

namespace rankdbg {

Groups<Error> errorsIn(const AnyReply& reply) {
    return std::visit(
        [](const auto& alternative) {
            if constexpr (requires { errorsIn(alternative.groups); }) {
                return errorsIn(alternative.groups);
            } else if constexpr (requires { errorsIn(*alternative.groups); }) {
                return alternative.groups ? errorsIn(*alternative.groups) : Groups<Error>();
            } else {
                return Groups<Error>();
            }
        },
        reply);
}

event::CommandResult resultOf(const Error& error) {
    return {.ok = false, .error = error.message, .errorKind = error.kind};
}

event::CommandResult resultOf(Response<AnyReply> response) {
    auto result = response.error ? resultOf(*response.error) : event::CommandResult{.ok = response.ok};
    if (!result.ok && !result.errorKind) {
        const auto errors = errorsIn(response.reply);
        result.errorKind = errors.empty() ? ErrorKind::Failed : errors.front().value.kind;
    }
    result.message = std::move(response.message);
    result.reply = std::move(response.reply);
    return result;
}

} // namespace rankdbg
