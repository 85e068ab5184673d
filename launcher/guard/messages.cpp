#include "guard/messages.hpp"

#include "base/json_codec.hpp"

namespace rankdbg::launcher {
namespace {

// A frame is its length in decimal, a colon, and that many bytes.
std::string frame(const std::string& bytes) {
    return std::to_string(bytes.size()) + ':' + bytes;
}

template <class Message>
std::optional<Result<Message>> take(std::string& bytes) {
    const auto colon = bytes.find(':');
    if (colon == std::string::npos) {
        return std::nullopt;
    }
    const auto length = static_cast<std::size_t>(std::max(parseInt(bytes.substr(0, colon)).value_or(0), 0));
    if (bytes.size() - colon - 1 < length) {
        return std::nullopt;
    }
    auto message = codec::unpack<Message>(std::string_view(bytes).substr(colon + 1, length));
    bytes.erase(0, colon + 1 + length);
    return message;
}

} // namespace

std::string encodeFrame(const Order& order) {
    return frame(codec::pack(order));
}

std::string encodeFrame(const Report& report) {
    return frame(codec::pack(report));
}

std::optional<Result<Order>> takeOrder(std::string& bytes) {
    return take<Order>(bytes);
}

std::optional<Result<Report>> takeReport(std::string& bytes) {
    return take<Report>(bytes);
}

std::string encodeEntry(const LedgerEntry& entry) {
    return codec::toLine(codec::write(entry));
}

Result<LedgerEntry> decodeEntry(std::string_view text) {
    return codec::fromLine<LedgerEntry>(text);
}

} // namespace rankdbg::launcher
