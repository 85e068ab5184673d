#include "runs/blocks.hpp"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace rankdbg::runs {
namespace {

template <class Action>
int withoutSizeSignal(Action action) {
    sigset_t size;
    sigset_t before;
    sigemptyset(&size);
    sigaddset(&size, SIGXFSZ);
    ::sigprocmask(SIG_BLOCK, &size, &before);
    const int error = action();
    if (const timespec none{}; error == EFBIG) {
        ::sigtimedwait(&size, nullptr, &none);
    }
    ::sigprocmask(SIG_SETMASK, &before, nullptr);
    return error;
}

} // namespace

OpenFile::OpenFile(const std::string& path, int flags)
    : errorBefore_(errno), file_(::open(path.c_str(), flags | O_CLOEXEC, 0666)),
      error_(file_ < 0 ? errno : 0) {}

OpenFile::~OpenFile() {
    if (file_ >= 0) {
        ::close(file_);
    }
    errno = errorBefore_;
}

std::size_t OpenFile::readAt(std::uint64_t offset, void* to, std::size_t size) const {
    const auto count = ::pread(file_, to, size, static_cast<off_t>(offset));
    return count > 0 ? static_cast<std::size_t>(count) : 0;
}

// In one call, or another rank's block could come between. Only a full disk or a limit cuts it short.
int OpenFile::write(std::string_view bytes) const {
    return error_ != 0 ? error_ : withoutSizeSignal([&] {
        const auto count = ::write(file_, bytes.data(), bytes.size());
        return count == std::ssize(bytes) ? 0 : count < 0 ? errno : ENOSPC;
    });
}

int OpenFile::reserve(std::uint64_t offset, std::uint64_t size) const {
    return error_ != 0 ? error_ : withoutSizeSignal([&] {
        return ::posix_fallocate(file_, static_cast<off_t>(offset), static_cast<off_t>(size));
    });
}

} // namespace rankdbg::runs
