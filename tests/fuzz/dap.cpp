// What an editor sends: the bytes as a stream of messages, and as the content of one.
#include "dap/protocol/codec.hpp"
#include "dap/protocol/framing.hpp"
#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rankdbg::dap;
    const auto text = textOf(data, size);
    Unframer stream;
    stream.feed(text.substr(0, size / 2));
    stream.feed(text.substr(size / 2));
    const auto contents = Unframer().feed(withHeader(text));
    require(text.empty() || (contents.size() == 1 && contents.front() == text));
    const auto message = decodeMessage(text);
    require(message.arguments || !message.arguments.error().message.empty());
    encodeResponse(1, message.ticket, rankdbg::fail("no"));
    return 0;
}
