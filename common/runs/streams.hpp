// One rank's bytes in a saved run. The ranks of a node append compressed blocks to one file. What does not
// yet fill a block lies in the rank's slot of a mapped file, the tail, and so survives the rank's death.
#pragma once

#include "rank_abi/saved_runs.hpp"

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace rankdbg::runs {

std::uint64_t hashOf(std::string_view bytes);

// A rank's entry in the index.
struct Home {
    std::uint64_t node = 0;
    std::uint64_t slot = 0;
};
std::uint64_t thisNode();
// By each rank's node.
std::vector<Home> homesOf(std::span<const std::uint64_t> nodes);
// It fails if the index exists. Gives the reason, or nothing.
std::string writeIndex(const std::string& path, std::span<const Home> homes);

struct IndexEntry {
    std::int64_t ranks = 0;
    Home home; // of the rank that was asked for, if there is such a rank
};
// Nothing if the file is missing or damaged.
std::optional<IndexEntry> readIndex(const std::string& path, int rank);

struct StreamFiles {
    std::string blocks;
    std::string tail; // empty if the writer flushes by itself
    int rank = 0;
    std::uint64_t slot = 0;
};

class StreamWriter {
public:
    explicit StreamWriter(StreamFiles files);
    ~StreamWriter();
    StreamWriter(const StreamWriter&) = delete;
    StreamWriter& operator=(const StreamWriter&) = delete;

    void append(std::string_view bytes);
    void flush();
    // Why it has stopped writing, or nothing.
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    struct Buffers;

    StreamFiles files_;
    std::unique_ptr<Buffers> buffers_;
    std::string failure_;
};

class StreamReader {
public:
    explicit StreamReader(StreamFiles files) : files_(std::move(files)) {}

    // False if fewer bytes are left.
    bool read(std::span<char> to);
    // After the end: whether that is where the writer was stopped, and whether the file was found spoilt.
    [[nodiscard]] bool endsInTail() const { return inTail_; }
    [[nodiscard]] bool damaged() const { return damaged_ && !inTail_; }
    [[nodiscard]] const std::string& path() const { return files_.blocks; }

private:
    bool nextBlock();
    void takeTail();

    StreamFiles files_;
    std::uint64_t inFile_ = 0;
    std::uint64_t inStream_ = 0; // of the end of `block_`
    std::string block_;
    std::string packed_;
    std::size_t used_ = 0;
    bool ended_ = false;
    bool inTail_ = false;
    bool damaged_ = false;
};

} // namespace rankdbg::runs
