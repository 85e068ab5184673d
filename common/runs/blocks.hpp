// The layout of a stream's files, and the system calls on them. Numbers are little-endian.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace rankdbg::runs {

constexpr std::size_t blockSize = std::size_t{256} << 10U;

// Before each frame of zstd.
struct BlockHeader {
    static constexpr std::uint32_t usualMark = 0x314B4452; // "RDK1"
    std::uint32_t mark = usualMark;
    std::int32_t rank = 0;
    std::uint64_t start = 0; // in the rank's stream
    std::uint64_t packedSize = 0;
    std::uint64_t hash = 0; // of the frame
};

struct TailSlot {
    std::uint64_t start;
    std::uint64_t used;
    std::array<char, blockSize> bytes;
};
// A multiple of any page's size.
constexpr std::uint64_t tailSlotSize = blockSize + (std::size_t{64} << 10U);

template <class T>
std::string_view bytesOf(const T& plain) {
    return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

// It is open only for a moment, so that the program never meets it among its own descriptors. It keeps errno.
class OpenFile {
public:
    OpenFile(const std::string& path, int flags);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    [[nodiscard]] int get() const { return file_; }
    // Gives how many bytes there were.
    std::size_t readAt(std::uint64_t offset, void* to, std::size_t size) const;
    // These two give an errno, or 0. A limit on the size of files raises no signal.
    [[nodiscard]] int write(std::string_view bytes) const;
    [[nodiscard]] int reserve(std::uint64_t offset, std::uint64_t size) const;

private:
    int errorBefore_;
    int file_;
    int error_;
};

} // namespace rankdbg::runs
