// How a request ended: with its own type of reply while it is carried out, and as an event for clients.
#pragma once

#include "api/replies.hpp"

namespace rankdbg {

// A command that fails as a whole gives an Error in the place of this.
template <class Reply>
struct Response {
    Reply reply;
    bool ok = true;
    std::optional<Error> error; // why it is not ok, if the reply does not say
    std::optional<std::string> message;
};

// The response is ok unless every rank has failed.
template <class Reply>
Response<Reply> respond(Reply reply) {
    const bool ok = anyAnswered(reply.groups);
    return {std::move(reply), ok};
}

inline Response<reply::None> respondWith(std::string message) {
    return {.message = std::move(message)};
}

namespace event {

struct CommandResult {
    static constexpr std::string_view name = "result";
    std::optional<std::int64_t> id;
    std::string command;
    bool ok = true;
    std::optional<std::string> error;   // the command as a whole failed; ranks' errors are in the reply
    std::optional<ErrorKind> errorKind; // unless ok: that of `error`, or else of the lowest rank's error
    std::optional<std::string> message;
    AnyReply reply;

    // Null if the command failed as a whole, or has another type of reply.
    template <class Reply>
    [[nodiscard]] const Reply* as() const {
        return std::get_if<Reply>(&reply);
    }
};
BOOST_DESCRIBE_STRUCT(CommandResult, (), (id, command, ok, error, errorKind, message, reply))

} // namespace event

// The ranks that have an error in the reply's groups.
Groups<Error> errorsIn(const AnyReply& reply);

event::CommandResult resultOf(const Error& error);
event::CommandResult resultOf(Response<AnyReply> response);

template <class Reply>
event::CommandResult resultOf(Result<Response<Reply>> response) {
    if (!response) {
        return resultOf(response.error());
    }
    return resultOf(Response<AnyReply>{std::move(response->reply), response->ok, std::move(response->error),
                                       std::move(response->message)});
}

} // namespace rankdbg
