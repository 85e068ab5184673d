#include "runs/streams.hpp"

#include "runs/blocks.hpp"

#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rankdbg::runs {
namespace {

// Reals hardly compress, and from level 1 on zstd spends three times as long in trying.
constexpr int compressionLevel = -1;

struct CheckedEntry {
    IndexEntry entry;
    std::uint64_t hash = 0;
};

std::string cannotWrite(const std::string& path, int error) {
    return "Cannot write " + path + ": " + std::strerror(error) + '.';
}

} // namespace

std::uint64_t hashOf(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::uint64_t thisNode() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return hashOf(name.data());
}

std::vector<Home> homesOf(std::span<const std::uint64_t> nodes) {
    std::map<std::uint64_t, std::uint64_t> taken;
    std::vector<Home> homes;
    for (const auto node : nodes) {
        homes.push_back({node, taken[node]++});
    }
    return homes;
}

std::string writeIndex(const std::string& path, std::span<const Home> homes) {
    std::string bytes;
    for (const auto& home : homes) {
        const IndexEntry entry{std::ssize(homes), home};
        bytes += bytesOf(CheckedEntry{entry, hashOf(bytesOf(entry))});
    }
    const int error = OpenFile(path, O_WRONLY | O_CREAT | O_EXCL).write(bytes);
    return error == 0 ? "" : cannotWrite(path, error);
}

std::optional<IndexEntry> readIndex(const std::string& path, int rank) {
    const OpenFile file(path, O_RDONLY);
    const auto entryOf = [&](int number) {
        CheckedEntry found;
        const bool whole = file.readAt(sizeof found * static_cast<std::size_t>(number), &found,
                                       sizeof found) == sizeof found;
        return whole && found.hash == hashOf(bytesOf(found.entry)) ? std::optional(found.entry)
                                                                   : std::nullopt;
    };
    const auto first = entryOf(0);
    return first && rank < first->ranks ? entryOf(rank) : first;
}

struct StreamWriter::Buffers {
    TailSlot* tail = nullptr;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::string packed = std::string(sizeof(BlockHeader) + ZSTD_compressBound(blockSize), '\0');
};

// Where the tail cannot be mapped, a rank that dies loses its last block.
StreamWriter::StreamWriter(StreamFiles files)
    : files_(std::move(files)), buffers_(std::make_unique<Buffers>()) {
    const auto map = [](int flags, int file, std::uint64_t offset) {
        return ::mmap(nullptr, tailSlotSize, PROT_READ | PROT_WRITE, flags, file, static_cast<off_t>(offset));
    };
    const OpenFile file(files_.tail, O_RDWR | O_CREAT);
    const auto offset = files_.slot * tailSlotSize;
    void* room = file.reserve(offset, tailSlotSize) == 0 ? map(MAP_SHARED, file.get(), offset) : MAP_FAILED;
    room = room != MAP_FAILED ? room : map(MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED || !buffers_->compressor) {
        failure_ = cannotWrite(files_.blocks, ENOMEM);
    }
    buffers_->tail = room != MAP_FAILED ? static_cast<TailSlot*>(room) : nullptr;
}

StreamWriter::~StreamWriter() {
    if (buffers_->tail != nullptr) {
        ::munmap(buffers_->tail, tailSlotSize);
    }
}

void StreamWriter::append(std::string_view bytes) {
    while (!bytes.empty() && failure_.empty()) {
        auto& tail = *buffers_->tail;
        const auto count = bytes.copy(tail.bytes.data() + tail.used, blockSize - tail.used);
        bytes.remove_prefix(count);
        std::atomic_ref(tail.used).store(tail.used + count, std::memory_order_release);
        if (tail.used == blockSize) {
            flush();
        }
    }
}

void StreamWriter::flush() {
    if (!failure_.empty() || buffers_->tail->used == 0) {
        return;
    }
    auto& [tail, compressor, packed] = *buffers_;
    char* frame = packed.data() + sizeof(BlockHeader);
    const auto size = ZSTD_compressCCtx(compressor.get(), frame, packed.size() - sizeof(BlockHeader),
                                        tail->bytes.data(), tail->used, compressionLevel);
    int error = ENOMEM;
    if (ZSTD_isError(size) == 0) {
        const BlockHeader header{
            .rank = files_.rank, .start = tail->start, .packedSize = size, .hash = hashOf({frame, size})};
        bytesOf(header).copy(packed.data(), sizeof header);
        error = OpenFile(files_.blocks, O_WRONLY | O_CREAT | O_APPEND)
                    .write({packed.data(), sizeof header + size});
    }
    if (error != 0) {
        failure_ = cannotWrite(files_.blocks, error);
        return;
    }
    const auto used = std::atomic_ref(tail->used).exchange(0);
    std::atomic_ref(tail->start).store(tail->start + used);
}

bool StreamReader::nextBlock() {
    const OpenFile file(files_.blocks, O_RDONLY);
    for (BlockHeader header;;) {
        const auto count = file.readAt(inFile_, &header, sizeof header);
        if (count < sizeof header || header.mark != BlockHeader::usualMark ||
            header.packedSize > ZSTD_compressBound(blockSize)) {
            damaged_ = count > 0;
            return false;
        }
        const auto frameAt = inFile_ + sizeof header;
        inFile_ = frameAt + header.packedSize;
        if (header.rank != files_.rank) {
            continue;
        }
        packed_.resize(header.packedSize);
        block_.resize(blockSize);
        const bool sound = header.start == inStream_ &&
                           file.readAt(frameAt, packed_.data(), packed_.size()) == packed_.size() &&
                           hashOf(packed_) == header.hash;
        const auto size =
            sound ? ZSTD_decompress(block_.data(), block_.size(), packed_.data(), packed_.size()) : 0;
        damaged_ = !sound || ZSTD_isError(size) != 0;
        block_.resize(damaged_ ? 0 : size);
        return !damaged_;
    }
}

// A rank that is killed as it writes leaves half a block, whose bytes are still in its tail.
void StreamReader::takeTail() {
    const OpenFile file(files_.tail, O_RDONLY);
    const auto offset = files_.slot * tailSlotSize;
    std::array<std::uint64_t, 2> head{};
    const bool present = file.readAt(offset, head.data(), sizeof head) == sizeof head;
    const auto [start, used] = head;
    inTail_ = present && used <= blockSize && start <= inStream_;
    block_.resize(inTail_ && start == inStream_ ? used : 0);
    block_.resize(file.readAt(offset + offsetof(TailSlot, bytes), block_.data(), block_.size()));
}

bool StreamReader::read(std::span<char> to) {
    while (!to.empty()) {
        if (used_ == block_.size()) {
            if (ended_) {
                return false;
            }
            if (!nextBlock()) {
                ended_ = true;
                takeTail();
            }
            used_ = 0;
            inStream_ += block_.size();
        }
        const auto count = block_.copy(to.data(), to.size(), used_);
        used_ += count;
        to = to.subspan(count);
    }
    return true;
}

} // namespace rankdbg::runs
