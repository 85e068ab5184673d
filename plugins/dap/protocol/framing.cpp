#include "dap/protocol/framing.hpp"

#include "base/text.hpp"

#include <utility>

namespace rankdbg::dap {
namespace {

// The field may follow the rest of a broken message, with no line break between them.
std::optional<std::size_t> lengthIn(std::string_view header) {
    constexpr std::string_view field = "content-length:";
    const auto at = toLower(header).rfind(field);
    if (at == std::string::npos) {
        return std::nullopt;
    }
    const auto value = header.substr(at + field.size());
    const auto length = parseInt(trim(value.substr(0, value.find('\r'))));
    if (!length || *length < 0 || std::cmp_greater(*length, Unframer::longestContent)) {
        return std::nullopt;
    }
    return *length;
}

} // namespace

std::string withHeader(std::string_view content) {
    return "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + std::string(content);
}

std::vector<Result<std::string>> Unframer::feed(std::string_view bytes) {
    constexpr std::string_view blankLine = "\r\n\r\n";
    std::vector<Result<std::string>> contents;
    const auto lose = [&] {
        if (!std::exchange(lost_, true)) {
            contents.emplace_back(fail("A message must begin with \"Content-Length: N\" and an empty line, "
                                       "where N is its size in bytes, 16 MiB at most."));
        }
    };
    std::string_view rest = unread_.append(bytes);
    for (;;) {
        if (length_) {
            if (rest.size() < *length_) {
                break;
            }
            contents.emplace_back(std::string(rest.substr(0, *length_)));
            rest.remove_prefix(*std::exchange(length_, std::nullopt));
        } else if (const auto end = rest.find(blankLine); end != std::string_view::npos) {
            length_ = lengthIn(rest.substr(0, end));
            rest.remove_prefix(end + blankLine.size());
            if (length_) {
                lost_ = false;
            } else {
                lose();
            }
        } else {
            if (rest.size() > longestHeader) {
                rest.remove_prefix(rest.size() - longestHeader);
                lose();
            }
            break;
        }
    }
    unread_.erase(0, unread_.size() - rest.size());
    return contents;
}

} // namespace rankdbg::dap
