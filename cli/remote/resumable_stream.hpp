// Messages between the two ends of a remote session, each delivered once and in order however often the
// connection is replaced. An end keeps what it has sent until the other has confirmed it.
//
// A frame is the byte 0x1e, its kind, its length in decimal, a newline and its bytes. What stands between
// frames is skipped, since a login shell may greet on standard output.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>

namespace rankdbg::cli::remote {

enum class Piece : char { Data = 'D', Complaint = 'E', EndOfInput = 'C', Exit = 'X' };

class ResumableStream {
public:
    struct Listener {
        std::function<void(std::string_view bytes)> write; // to the present connection
        std::function<void(Piece, std::string_view)> onPiece;
        std::function<void()> onOpen; // the other end has answered on this connection
    };

    explicit ResumableStream(Listener listener) : listener_(std::move(listener)) {}

    void connected();
    void disconnected() { open_ = false; }
    // False if the bytes completed no frame.
    bool feed(std::string_view bytes);

    void send(Piece piece, std::string_view bytes = {});
    // Also a sign of life.
    void confirm();

    [[nodiscard]] bool isOpen() const { return open_; }
    [[nodiscard]] std::size_t unconfirmedBytes() const { return keptBytes_; }

private:
    void receive(char kind, std::string_view bytes);
    void dropConfirmed(std::string_view count);

    Listener listener_;
    std::string incoming_;
    std::deque<std::string> kept_;
    std::size_t keptBytes_ = 0;
    std::uint64_t confirmed_ = 0;
    std::uint64_t received_ = 0;
    std::size_t bytesSinceConfirming_ = 0;
    bool open_ = false;
};

} // namespace rankdbg::cli::remote
