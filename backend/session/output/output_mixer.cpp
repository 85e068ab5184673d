#include "session/output/output_mixer.hpp"
#include "base/durations.hpp"

namespace rankdbg::session {
namespace {

constexpr std::size_t launcherChunk = 4096; // what Open MPI forwards at a time
constexpr std::size_t longestLine = 65536;
constexpr std::size_t mostHeld = 262144;

// The length without a UTF-8 character that has begun and not ended.
std::size_t wholeLetters(std::string_view text) {
    for (std::size_t back = 1; back <= 3 && back <= text.size(); ++back) {
        const auto byte = static_cast<unsigned char>(text[text.size() - back]);
        if ((byte & 0xC0U) != 0x80U) {
            const std::size_t length = byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : byte >= 0xC0 ? 2 : 1;
            return length > back ? text.size() - back : text.size();
        }
    }
    return text.size();
}

} // namespace

void EchoFilter::rankWrote(Rank rank, std::string_view bytes) {
    constexpr std::size_t mostLines = 200000;
    owed_ += bytes.size();
    auto& line = unfinished_[rank];
    // The launcher may have passed on the start of an unfinished line already, within another rank's line.
    spliced_ = spliced_ || !line.empty() || !bytes.ends_with('\n') || (echoes_ && owed_ > launcherChunk);
    if (lines_.size() > mostLines) {
        lines_.clear(); // from here on the count of bytes decides
    }
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        ++lines_[std::hash<std::string>()(line.append(bytes.substr(0, end + 1)))];
        line.clear();
        bytes.remove_prefix(end + 1);
    }
    line = line.size() > longestLine ? "" : line.append(bytes);
}

bool EchoFilter::takeLine(std::string_view line) {
    const auto found = lines_.find(std::hash<std::string_view>()(line));
    if (found == lines_.end()) {
        return false;
    }
    if (--found->second == 0) {
        lines_.erase(found);
    }
    echoes_ = true;
    spliced_ = spliced_ || owed_ > launcherChunk;
    return true;
}

bool EchoFilter::isEcho(std::string_view line) {
    auto echoed = takeLine(line) ? line.size() : 0;
    // With the launcher's own label: "[1,0]<stdout>:", "[0] " or "0: ".
    for (const std::string_view labelEnd : {":", ": ", "] "}) {
        const auto at = line.find(labelEnd);
        if (echoed == 0 && at != std::string_view::npos && takeLine(line.substr(at + labelEnd.size()))) {
            echoed = line.size() - at - labelEnd.size();
        }
    }
    if (echoed == 0 && spliced_ && line.size() <= owed_) {
        echoed = line.size();
    }
    owed_ -= std::min(owed_, echoed);
    if (owed_ == 0) {
        lines_.clear();
        spliced_ = false;
    }
    return echoed > 0;
}

void OutputMixer::add(event::Output output) {
    if (output.ranks.empty()) {
        held_[output.stream] += output.text;
        sift();
        return;
    }
    filters_[output.stream].rankWrote(output.ranks.front(), output.text);
    const std::pair key{output.ranks.front(), output.stream};
    if (const auto begun = halfLetters_.extract(key)) {
        output.text.insert(0, begun.mapped());
    }
    if (const auto whole = wholeLetters(output.text); whole < output.text.size()) {
        halfLetters_[key] = output.text.substr(whole);
        output.text.resize(whole);
    }
    if (shown && !shown->intersects(output.ranks)) {
        return;
    }
    merger_.add(output.ranks.front(), output.stream, output.text);
    if (merger_.bytes() > mostHeld) {
        release();
    } else if (!gathering_.active()) {
        gathering_.start(durations::gatherLines, [this] { release(); });
    }
}

void OutputMixer::release() {
    gathering_.cancel();
    for (auto& output : merger_.take()) {
        emit_(std::move(output));
    }
}

Task<> OutputMixer::flush() {
    auto flushed = flushes_.emplace_back().task();
    sift();
    return flushed;
}

// An agent sends its copy before the launcher can have the line. So once every agent has been flushed,
// the launcher's lines that were here before are either known or its own.
Task<> OutputMixer::sift() {
    if (std::exchange(sifting_, true)) {
        co_return;
    }
    for (;;) {
        const auto flushes = std::exchange(flushes_, {});
        std::map<Stream, std::string> batch;
        for (auto& [stream, text] : held_) {
            const auto length =
                !flushes.empty() || text.size() > longestLine ? text.size() : text.rfind('\n') + 1;
            if (length > 0) {
                batch[stream] = text.substr(0, length);
                text.erase(0, length);
            }
        }
        if (batch.empty() && flushes.empty()) {
            break;
        }
        co_await nodes_.flushOutput();
        for (const auto& [stream, text] : batch) {
            show(stream, text);
        }
        for (const auto& flushed : flushes) {
            release();
            flushed.resolve();
        }
    }
    sifting_ = false;
    if (std::ranges::any_of(held_, [](const auto& entry) { return !entry.second.empty(); })) {
        patience_.start(durations::launcherCopy, [this] { flush(); });
    }
}

void OutputMixer::show(Stream stream, std::string_view text) {
    std::string own;
    while (!text.empty()) {
        const auto line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        text.remove_prefix(line.size());
        own += filters_[stream].isEcho(line) ? "" : line;
    }
    if (!own.empty()) {
        release();
        emit_(event::Output{.stream = stream, .text = std::move(own)});
    }
}

} // namespace rankdbg::session
