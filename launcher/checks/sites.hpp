// The places in the code from which checked functions are called.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rankdbg::check {

using Word = std::uintptr_t;

template <class T = void>
T* pointerTo(Word address) {
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr): it came as a pointer
}

// The file and the offset in it, which are equal in every process, wherever the file was loaded.
using SiteKey = std::uint64_t;

struct Site {
    Word address = 0; // where the call returns to
    SiteKey key = 0;
    bool internal = false; // it lies in MPI, in a profiler or in rankdbg, whose calls are not the program's
    bool unheld = false;   // its calls are no longer held
    std::uint64_t passes = 0;
    std::int64_t summed = 0; // bytes of its buffers that have been checksummed
    int buffersAsked = 0;
    std::uint64_t buffersSeen = 0; // a Bloom filter
    int liveHandles = 0;
};

// Any thread may call it at any time. A site lives as long as the process.
Site& siteAt(Word address);
// The name of the loaded file that holds an address, which is empty for the program. It allocates nothing.
std::optional<std::string_view> libraryAt(Word address);
// The address of a key in this process, or 0 if its file is not loaded here.
Word addressOf(SiteKey key);
// Calls from the library that holds this function are not the program's. True if that is no part of MPI.
bool treatAsInternal(const void* function);

} // namespace rankdbg::check
