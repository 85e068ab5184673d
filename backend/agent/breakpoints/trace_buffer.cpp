#include "agent/breakpoints/trace_buffer.hpp"

#include "wire/trace_lines.hpp"

namespace rankdbg::agent {

TraceBuffer::TraceBuffer(int ranks) : capacity_(wire::query::TakeTraces::capacityFor(ranks)) {}

void TraceBuffer::Log::removeOldest() {
    if (const auto* format = hits.front().second) {
        for (auto count = format->texts.size(); count > 0; --count) {
            words.pop_front();
        }
    } else {
        texts.pop_front();
    }
    hits.pop_front();
}

ValueText TraceBuffer::Log::oldest() const {
    const auto* format = hits.front().second;
    if (format == nullptr) {
        return texts.front();
    }
    ValueText logged;
    for (std::size_t i = 0; i < format->texts.size(); ++i) {
        logged.value.append(i == 0 ? "" : ", ")
            .append(format->expressions[i])
            .append(" = ")
            .append(format->texts[i](words[i]));
    }
    return logged;
}

void TraceBuffer::append(Log& log, std::int64_t hit, const TraceFormat* format) const {
    log.hits.emplace_back(hit, format);
    if (log.hits.size() > capacity_) {
        log.removeOldest();
        ++log.dropped;
    }
}

void TraceBuffer::add(BreakpointId id, std::int64_t hit, ValueText values) {
    auto& log = logs_[id];
    log.texts.push_back(std::move(values));
    append(log, hit, nullptr);
}

void TraceBuffer::add(BreakpointId id, std::int64_t hit, const TraceFormat& format,
                      std::span<const std::uint64_t> words) {
    auto& log = logs_[id];
    for (const auto word : words) {
        log.words.push_back(word);
    }
    append(log, hit, &format);
}

wire::answer::TraceState TraceBuffer::take(BreakpointId id) {
    auto& log = logs_[id];
    wire::answer::TraceState taken{.dropped = std::exchange(log.dropped, 0)};
    for (auto left = std::max<std::size_t>(capacity_ / wire::query::TakeTraces::rounds + 1, 1000);
         left > 0 && !log.hits.empty(); --left) {
        wire::packTraceLine(taken.hits, log.hits.front().first, log.oldest());
        log.removeOldest();
    }
    taken.more = !log.hits.empty();
    return taken;
}

} // namespace rankdbg::agent
