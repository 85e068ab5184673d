#include "agent/evaluation/rank_memory.hpp"

#include "agent/evaluation/fiber.hpp"

#include <fmt/core.h>
#include <sys/uio.h>

namespace rankdbg::agent {
namespace {

constexpr std::size_t mostThroughGdb = 65536;

iovec remoteRange(symbols::Address address, std::size_t size) {
    return {reinterpret_cast<void*>(address), size}; // NOLINT(performance-no-int-to-ptr)
}

[[noreturn]] void inaccessible(symbols::Address address) {
    symbols::unavailable(fmt::format("Cannot access memory at address {:#x}.", address));
}

} // namespace

void RankMemory::keepWhile(std::function<bool()> valid) {
    valid_ = std::move(valid);
    kept_ = true;
}

// A sum over gigabytes must not keep the node's other ranks, or an interrupt, waiting.
void RankMemory::beforeAccess(std::size_t size) {
    constexpr std::size_t costOfCall = 4096;
    constexpr std::size_t betweenTurns = std::size_t{2} << 20U;
    effort_ += size + costOfCall;
    if (effort_ > betweenTurns) {
        effort_ = 0;
        suspendFiber([this](std::function<void()> resume) { source_.loop.post(std::move(resume)); });
    }
    if (!valid_()) {
        if (kept_) {
            symbols::unavailable(
                "It was too large to be kept, or lies behind a pointer, and the program has changed since.");
        }
        throw symbols::Problem(ErrorKind::Running, "The rank ran on while its memory was read.");
    }
}

void RankMemory::read(symbols::Address address, std::span<char> to) {
    beforeAccess(to.size());
    if (source_.core != nullptr) {
        if (source_.core->read(address, to)) {
            return;
        }
    } else {
        const iovec local{to.data(), to.size()};
        const auto remote = remoteRange(address, to.size());
        const auto count = ::process_vm_readv(source_.pid, &local, 1, &remote, 1, 0);
        if (count == std::ssize(to)) {
            return;
        }
    }
    for (std::size_t done = 0; done < to.size(); done += mostThroughGdb) {
        const auto size = std::min(mostThroughGdb, to.size() - done);
        const auto bytes = waitFor(source_.gdb.memory.read(source_.thread, address + done, size));
        if (!bytes) {
            inaccessible(address + done);
        }
        bytes->copy(to.data() + done, size);
    }
}

void RankMemory::write(symbols::Address address, std::string_view bytes) {
    if (source_.core != nullptr) {
        symbols::invalid("A core file cannot be changed.");
    }
    beforeAccess(bytes.size());
    written_ = true;
    const iovec local{const_cast<char*>(bytes.data()), bytes.size()}; // the call only reads it
    const auto remote = remoteRange(address, bytes.size());
    if (::process_vm_writev(source_.pid, &local, 1, &remote, 1, 0) == std::ssize(bytes)) {
        return;
    }
    // GDB would write to a constant, and so change every use of it.
    if (errno != EPERM && errno != ENOSYS) {
        symbols::unavailable(fmt::format(
            "Cannot write at address {:#x}. It may be a constant that was passed as an argument.", address));
    }
    for (std::size_t done = 0; done < bytes.size(); done += mostThroughGdb) {
        obtain(source_.gdb.memory.write(source_.thread, address + done, bytes.substr(done, mostThroughGdb)));
    }
}

} // namespace rankdbg::agent
