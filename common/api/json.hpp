// The JSON Lines protocol of docs/protocol.md, for both of its ends. Lines carry no newline.
#pragma once

#include "api/commands.hpp"
#include "api/events.hpp"

namespace rankdbg {

std::string encodeEvent(const Event& event);
// `id` is the JSON text of the request's id, which may be of any type.
std::string encodeResult(const event::CommandResult& result, const std::optional<std::string>& id);
// For a command of a script, whose readers compare such lines whole: without `reply` and `history`.
std::string encodeScriptResult(const event::CommandResult& result);
// Fails on a type that it does not know; a client skips such lines.
Result<Event> decodeEvent(std::string_view line);

std::string encodeRequest(std::int64_t id, const Request& request);
// A command as typed at the prompt.
std::string encodeRequest(std::int64_t id, std::string_view commandText, const Viewpoint& at = {});

// The user's answer to a Question. It is no request, and never reaches the session.
struct UsersAnswer {
    int number = 0;
    std::optional<std::string> text; // absent: the user has cancelled
};
std::string encodeAnswer(const UsersAnswer& answer);
// Nothing for any other line.
std::optional<UsersAnswer> decodeAnswer(std::string_view line);

struct DecodedRequest {
    std::optional<std::string> id; // JSON text
    std::string text;              // for the result's "command"
    Result<Request> request;
};
// Reads a request's "command", which is a line as typed at the prompt.
using CommandParser = Result<Request> (*)(std::string_view text);
DecodedRequest decodeRequest(std::string_view line, CommandParser parseCommand);

} // namespace rankdbg
