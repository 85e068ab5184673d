#include "cli/remote/resumable_stream.hpp"

#include "base/text.hpp"

#include <charconv>
#include <fmt/core.h>
#include <utility>

namespace rankdbg::cli::remote {
namespace {

constexpr char frameStart = '\x1e';
constexpr char hello = 'H'; // these two carry the count of pieces that their sender has received
constexpr char confirmation = 'A';
constexpr std::size_t largestPiece = std::size_t{1} << 20U;
constexpr std::size_t longestHeader = 10;

std::string frameOf(char kind, std::string_view bytes) {
    return fmt::format("{}{}{}\n{}", frameStart, kind, bytes.size(), bytes);
}

} // namespace

void ResumableStream::connected() {
    open_ = false;
    incoming_.clear();
    listener_.write(frameOf(hello, std::to_string(received_)));
}

bool ResumableStream::feed(std::string_view bytes) {
    incoming_ += bytes;
    bool any = false;
    std::string_view rest = incoming_;
    for (;;) {
        rest.remove_prefix(std::min(rest.find(frameStart), rest.size()));
        const auto end = rest.substr(0, longestHeader).find('\n');
        if (end == std::string_view::npos && rest.size() < longestHeader) {
            break;
        }
        const auto length =
            end != std::string_view::npos && end > 2 ? parseInt(rest.substr(2, end - 2)).value_or(-1) : -1;
        const auto size = static_cast<std::size_t>(length);
        if (length < 0 || size > largestPiece) {
            rest.remove_prefix(1);
            continue;
        }
        if (rest.size() <= end + size) {
            break;
        }
        any = true;
        receive(rest[1], rest.substr(end + 1, size));
        rest.remove_prefix(end + 1 + size);
    }
    incoming_.erase(0, incoming_.size() - rest.size());
    return any;
}

void ResumableStream::receive(char kind, std::string_view bytes) {
    if (kind == hello) {
        dropConfirmed(bytes);
        open_ = true;
        for (const auto& frame : kept_) {
            listener_.write(frame);
        }
        listener_.onOpen();
    } else if (open_ && kind == confirmation) {
        dropConfirmed(bytes);
    } else if (open_) {
        ++received_;
        bytesSinceConfirming_ += bytes.size();
        if (bytesSinceConfirming_ > largestPiece) {
            confirm();
        }
        listener_.onPiece(static_cast<Piece>(kind), bytes);
    }
}

void ResumableStream::dropConfirmed(std::string_view count) {
    std::uint64_t theirs = 0;
    std::from_chars(count.data(), count.data() + count.size(), theirs);
    for (; confirmed_ < theirs && !kept_.empty(); ++confirmed_) {
        keptBytes_ -= kept_.front().size();
        kept_.pop_front();
    }
}

void ResumableStream::send(Piece piece, std::string_view bytes) {
    for (bool first = true; std::exchange(first, false) || !bytes.empty();
         bytes.remove_prefix(std::min(largestPiece, bytes.size()))) {
        keptBytes_ +=
            kept_.emplace_back(frameOf(static_cast<char>(piece), bytes.substr(0, largestPiece))).size();
        if (open_) {
            listener_.write(kept_.back());
        }
    }
}

void ResumableStream::confirm() {
    bytesSinceConfirming_ = 0;
    if (open_) {
        listener_.write(frameOf(confirmation, std::to_string(received_)));
    }
}

} // namespace rankdbg::cli::remote
