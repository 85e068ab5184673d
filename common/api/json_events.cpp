#include "api/json.hpp"
#include "api/reply_shape.hpp"

namespace rankdbg {

std::string encodeEvent(const Event& event) {
    return codec::toLine(codec::write(event));
}

std::string encodeResult(const event::CommandResult& result, const std::optional<std::string>& id) {
    codec::Json object = {{"type", event::CommandResult::name}};
    if (id) {
        object["id"] = codec::Json::parse(*id);
    }
    codec::writeFields(object, result);
    return codec::toLine(object);
}

std::string encodeScriptResult(const event::CommandResult& result) {
    codec::Json object = {{"type", event::CommandResult::name}};
    codec::writeFields(object, result);
    object.erase("reply");
    object.erase("history");
    return codec::toLine(object);
}

Result<Event> decodeEvent(std::string_view line) try {
    auto json = codec::Json::parse(line);
    addMissingReply(json);
    Event event;
    codec::read(json, event);
    return event;
} catch (const std::exception& error) {
    return fail(ErrorKind::Invalid, error.what());
}

} // namespace rankdbg
