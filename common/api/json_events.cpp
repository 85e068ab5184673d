#include "api/json.hpp"
#include "base/json_codec.hpp"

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

Result<Event> decodeEvent(std::string_view line) {
    return codec::fromLine<Event>(line);
}

} // namespace rankdbg
