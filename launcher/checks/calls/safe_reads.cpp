#include "checks/calls/safe_reads.hpp"

#include "preload/handle_map.hpp"
#include "rank_abi/mpi_records.hpp"

#include <cerrno>
#include <sys/uio.h>
#include <unistd.h>

namespace rankdbg::check {

bool copyFrom(Word address, std::span<char> to) {
    const iovec local{to.data(), to.size()};
    const iovec remote{pointerTo(address), to.size()};
    const int before = errno;
    const bool read = ::process_vm_readv(::getpid(), &local, 1, &remote, 1, 0) == std::ssize(to);
    errno = before;
    return read;
}

// The answer is kept for each site, which is unlikely to use one page as two kinds of memory.
bool isPageReadable(Word address, const Site& site) {
    static std::array<std::uint64_t, 4096> readable{};
    const auto key = mpi::mix(site.address, address / pageSize);
    auto& known = readable[preload::scatter(key) % readable.size()];
    if (char byte = 0; known != key && copyFrom(address, {&byte, 1})) {
        known = key;
    }
    return known == key;
}

} // namespace rankdbg::check
