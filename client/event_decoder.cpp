#include "client/event_decoder.hpp"

#include "api/json.hpp"

namespace rankdbg::client {

std::vector<DecodedEvent> EventDecoder::feed(std::string_view bytes) {
    std::vector<DecodedEvent> events;
    std::size_t start = 0;
    auto end = unfinished_.size(); // a long line comes in many pieces, and each is searched only once
    unfinished_ += bytes;
    for (end = unfinished_.find('\n', end); end != std::string::npos; end = unfinished_.find('\n', start)) {
        const auto line = std::string_view(unfinished_).substr(start, end - start);
        start = end + 1;
        if (rankWatch_ == RankWatch::Skip && line.starts_with(R"({"type":"watch","number":0,)")) {
            continue;
        }
        if (auto event = decodeEvent(line)) {
            events.push_back({std::move(*event), line.size()});
        }
    }
    unfinished_.erase(0, start);
    return events;
}

} // namespace rankdbg::client
