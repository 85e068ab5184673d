#include "io/process_memory.hpp"

#include "io/fd.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::io {
namespace {

Fd memoryOf(int pid, int access) {
    return Fd(::open(fmt::format("/proc/{}/mem", pid).c_str(), access | O_CLOEXEC));
}

} // namespace

std::optional<std::string> readProcess(int pid, std::uint64_t address, std::size_t size) {
    std::string bytes(size, '\0');
    const auto count =
        ::pread(memoryOf(pid, O_RDONLY).get(), bytes.data(), size, static_cast<off_t>(address));
    return count == std::ssize(bytes) ? std::optional(bytes) : std::nullopt;
}

bool writeProcess(int pid, std::uint64_t address, std::string_view bytes) {
    return ::pwrite(memoryOf(pid, O_WRONLY).get(), bytes.data(), bytes.size(), static_cast<off_t>(address)) ==
           std::ssize(bytes);
}

} // namespace rankdbg::io
