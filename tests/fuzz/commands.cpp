// What users and clients send: command lines, rank sets and JSON Lines in both directions.
#include "api/json.hpp"
#include "syntax/commands/command_parser.hpp"
#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rankdbg;
    const auto text = textOf(data, size);
    const auto request = parseCommand(text);
    require(request ? decodeRequest(encodeRequest(1, *request), parseCommand).request.has_value()
                    : !request.error().message.empty());
    if (const auto ranks = RankSet::parse(text)) {
        require(RankSet::parse(ranks->toString()) == *ranks);
    }
    const auto decoded = decodeRequest(text, parseCommand);
    require(decodeEvent(encodeResult({.command = decoded.text}, std::nullopt)).has_value());
    encodeResult({}, decoded.id);
    if (const auto event = decodeEvent(text)) {
        require(decodeEvent(encodeEvent(*event)).has_value());
    }
    return 0;
}
