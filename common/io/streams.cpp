#include "io/streams.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <system_error>

namespace rankdbg::io {

Pipe makePipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "Cannot make a pipe (see `ulimit -n`)");
    }
    return {Fd(ends[0]), Fd(ends[1])};
}

Fd duplicate(int fd) {
    return Fd(::fcntl(fd, F_DUPFD_CLOEXEC, 3));
}

bool writeAll(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = ::write(fd, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd writable{fd, POLLOUT, 0};
            ::poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

Reader::Reader(Loop& loop, Fd fd, OnData onData, Callback onEnd)
    : fd_(std::move(fd)), watch_(loop, fd_.get(), Watch::For::Reading), onData_(std::move(onData)),
      onEnd_(std::move(onEnd)) {
    resume();
}

void Reader::pause() {
    paused_ = true;
    watch_.cancel();
}

void Reader::resume() {
    paused_ = false;
    if (!ended_) {
        watch_.once([this] {
            if (readOnce() && !paused_) {
                resume();
            }
        });
    }
}

void Reader::drain() {
    // Bounded, since a flood refills the pipe as fast as we read.
    constexpr int mostReads = 32;
    pollfd readable{fd_.get(), POLLIN, 0};
    for (int reads = 0; reads < mostReads && !ended_ && ::poll(&readable, 1, 0) > 0; ++reads) {
        if (!readOnce()) {
            return;
        }
    }
}

bool Reader::readOnce() {
    std::array<char, 65536> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init): read fills it
    const auto count = ::read(fd_.get(), buffer.data(), buffer.size());
    if (count > 0) {
        onData_({buffer.data(), static_cast<std::size_t>(count)});
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        ended_ = true;
        watch_.cancel();
        if (const auto onEnd = std::exchange(onEnd_, nullptr)) {
            onEnd();
        }
        return false;
    }
    return true;
}

void LineSplitter::feed(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        if (partial_.empty()) {
            onLine_(bytes.substr(0, end));
        } else {
            onLine_(std::exchange(partial_, {}).append(bytes.substr(0, end)));
        }
        bytes.remove_prefix(end + 1);
    }
    partial_ += bytes;
    if (partial_.size() > limit_) {
        finish();
    }
}

void LineSplitter::finish() {
    if (!partial_.empty()) {
        onLine_(std::exchange(partial_, {}));
    }
}

Writer::Writer(Loop& loop, Fd fd) : fd_(std::move(fd)), watch_(loop, fd_.get(), Watch::For::Writing) {
    ::fcntl(fd_.get(), F_SETFL, ::fcntl(fd_.get(), F_GETFL) | O_NONBLOCK);
}

void Writer::write(std::string_view bytes) {
    const bool idle = queue_.empty();
    queue_ += bytes;
    if (idle) {
        flush();
    }
}

void Writer::flush() {
    const auto count = ::write(fd_.get(), queue_.data(), queue_.size());
    if (count >= 0) {
        queue_.erase(0, static_cast<std::size_t>(count));
    } else if (errno != EAGAIN && errno != EINTR) {
        queue_.clear();
    }
    if (!queue_.empty()) {
        watch_.once([this] { flush(); });
    } else if (const auto drained = onDrained) {
        drained();
    }
}

} // namespace rankdbg::io
