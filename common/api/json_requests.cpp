#include "api/json.hpp"
#include "base/json_codec.hpp"
#include "base/nesting.hpp"

namespace rankdbg {
namespace {

Result<Request> readRequest(const codec::Json& object, CommandParser parseCommand, std::string& text) {
    Result<Request> request = Request{};
    if (object.contains("command")) {
        object.at("command").get_to(text);
        request = parseCommand(text);
    } else if (object.contains("request")) {
        object.at("request").get_to(text);
        codec::readTagged(object, request->command, "request");
    } else {
        throw std::invalid_argument(R"(it has neither "command" nor "request")");
    }
    if (request && !request->ranks && object.contains("ranks")) {
        request->ranks = object.at("ranks").get<std::string>();
    }
    if (request && traitsOf(request->command).looks) {
        codec::readFields(object, request->at);
    }
    if (request) {
        request->overtake = object.value("overtake", false);
    }
    if (request && object.contains("timeout")) {
        constexpr double year = 365 * 24 * 3600;
        const auto& seconds = object.at("timeout");
        if (!seconds.is_number() || seconds <= 0 || seconds > year) {
            throw std::invalid_argument(R"("timeout" is a number of seconds, above 0 and at most a year.)");
        }
        request->timeout = seconds.get<double>();
    }
    return request;
}

} // namespace

std::string encodeRequest(std::int64_t id, const Request& request) {
    auto object = codec::writeTagged(request.command, "request");
    object["id"] = id;
    if (request.ranks) {
        object["ranks"] = *request.ranks;
    }
    codec::writeFields(object, request.at);
    if (request.timeout) {
        object["timeout"] = *request.timeout;
    }
    if (request.overtake) {
        object["overtake"] = true;
    }
    return codec::toLine(object);
}

std::string encodeRequest(std::int64_t id, std::string_view commandText, const Viewpoint& at) {
    codec::Json object = {{"id", id}, {"command", commandText}};
    codec::writeFields(object, at);
    return codec::toLine(object);
}

std::string encodeAnswer(const UsersAnswer& answer) {
    codec::Json object = {{"answer", answer.number}};
    if (answer.text) {
        object["text"] = *answer.text;
    }
    return codec::toLine(object);
}

std::optional<UsersAnswer> decodeAnswer(std::string_view line) {
    if (!line.starts_with(R"({"answer":)")) {
        return std::nullopt;
    }
    const auto object = codec::Json::parse(line, nullptr, false);
    UsersAnswer answer;
    if (object.is_object() && object.at("answer").is_number_integer()) {
        answer.number = object.at("answer").get<int>();
        if (object.contains("text") && object.at("text").is_string()) {
            answer.text = object.at("text").get<std::string>();
        }
    }
    return answer;
}

DecodedRequest decodeRequest(std::string_view line, CommandParser parseCommand) {
    DecodedRequest decoded;
    try {
        // The library copies nested values by recursion.
        if (nestingOf(line) > 32) {
            throw std::invalid_argument("it is nested more than 32 deep.");
        }
        const auto object = codec::Json::parse(line);
        if (object.contains("id") && object.at("id").is_primitive()) {
            decoded.id = codec::toLine(object.at("id"));
        }
        decoded.request = readRequest(object, parseCommand, decoded.text);
    } catch (const std::exception& error) {
        decoded.request =
            fail(ErrorKind::Invalid, "Cannot read the request: " + std::string(error.what()) +
                                         R"( A request is one line such as {"id":1,"command":"print nx"}.)");
    }
    return decoded;
}

} // namespace rankdbg
