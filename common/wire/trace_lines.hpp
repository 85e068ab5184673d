// A rank's traced hits as one string. As objects of their own they took 15 microseconds each to send.
#pragma once

#include "api/answers.hpp"

#include <cstring>

namespace rankdbg::wire {

struct TraceLineHead {
    std::int64_t hit = 0;
    std::uint32_t length = 0;
    std::uint32_t cut = 0;
};

inline void packTraceLine(std::string& lines, std::int64_t hit, const ValueText& values) {
    const TraceLineHead head{hit, static_cast<std::uint32_t>(values.value.size()), values.cut ? 1U : 0U};
    lines.append(reinterpret_cast<const char*>(&head), sizeof head).append(values.value);
}

// Calls `use` with each hit's number and values.
template <class Use>
void unpackTraceLines(std::string_view lines, Use use) {
    for (TraceLineHead head; lines.size() >= sizeof head;) {
        std::memcpy(&head, lines.data(), sizeof head);
        const auto text = lines.substr(sizeof head, head.length);
        lines.remove_prefix(sizeof head + text.size());
        use(head.hit,
            ValueText{.value = std::string(text), .cut = head.cut != 0 ? std::optional(true) : std::nullopt});
    }
}

} // namespace rankdbg::wire
