// Reading and writing pipes and sockets on the event loop.
#pragma once

#include "io/fd.hpp"
#include "io/loop.hpp"

#include <string>
#include <string_view>

namespace rankdbg::io {

// Both ends close on exec.
struct Pipe {
    Fd read;
    Fd write;
};
Pipe makePipe();
Fd duplicate(int fd);
// Blocks until all is written. False if the descriptor fails.
bool writeAll(int fd, std::string_view bytes);

// Hands over bytes as they come. The callbacks may pause the reader; only onEnd may destroy it.
class Reader {
public:
    using OnData = std::function<void(std::string_view)>;
    Reader(Loop& loop, Fd fd, OnData onData, Callback onEnd);

    void pause();
    void resume();
    // Hands over what is there now, paused or not.
    void drain();

private:
    bool readOnce();

    Fd fd_;
    Watch watch_;
    OnData onData_;
    Callback onEnd_;
    bool paused_ = false;
    bool ended_ = false;
};

// Cuts bytes into lines, given without their newline. A line past the limit is given in pieces.
class LineSplitter {
public:
    explicit LineSplitter(Reader::OnData onLine, std::size_t limit = std::size_t{64} << 20U)
        : onLine_(std::move(onLine)), limit_(limit) {}

    void feed(std::string_view bytes);
    // Gives a last line that lacks its newline.
    void finish();

private:
    Reader::OnData onLine_;
    std::size_t limit_;
    std::string partial_;
};

// Queues bytes and never blocks. It drops them once the other end has closed.
class Writer {
public:
    Writer(Loop& loop, Fd fd);
    void write(std::string_view bytes);
    // Called whenever the queue has become empty. It may destroy the writer.
    Callback onDrained;

private:
    void flush();

    Fd fd_;
    Watch watch_;
    std::string queue_;
};

} // namespace rankdbg::io
