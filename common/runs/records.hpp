// What a rank's stream consists of, and how one record is found in it again.
#pragma once

#include "runs/streams.hpp"

#include <array>
#include <functional>
#include <map>
#include <set>

namespace rankdbg::runs {

// These numbers are in saved files.
enum class Act : std::uint8_t {
    Step = 0,    // what the program does: it sends, posts a receive, enters a collective, writes
    Fence = 1,   // the same, and no other step may move across it
    Input = 2,   // what it has received
    Result = 3,  // of a reduction
    Overall = 4, // the same over all ranks, which a run with another rank count has too
    Choice = 5,  // what MPI chose, where it is free to
    Traced = 6,
    Varies = 7, // in a later pass: the payload is the ranges that differed
    Parts = 8,  // in a later pass: after `detail` steps its control flow went another way
    End = 9,    // a fence, and the last record of a whole run
};
enum class Payload : std::uint8_t { None = 0, Data = 1, Sums = 2 };

// A record is known by its channel and its place in that channel, never by an address or a line.
struct Key {
    std::uint64_t channel = 0;
    std::uint64_t ordinal = 0;
    auto operator<=>(const Key&) const = default;
};

struct Record {
    Key key;
    Act act = Act::Step;
    Payload payload = Payload::None;
    std::array<char, 22> name{}; // such as "send" or "allreduce"
    std::int32_t peer = -1;      // or the root
    std::int32_t tag = -1;
    std::int64_t detail = 0; // such as the operation, or an offset
    std::uint64_t size = 0;  // of the data
    std::uint64_t hash = 0;
    std::uint64_t stored = 0; // the bytes of the payload, which follows

    Record& named(std::string_view text);
    [[nodiscard]] std::string_view nameText() const;
    [[nodiscard]] bool isStep() const { return act == Act::Step || isFence(); }
    [[nodiscard]] bool isFence() const { return act == Act::Fence || act == Act::End; }
};

struct Saved {
    Record record;
    std::string payload;
};

void writeRecord(StreamWriter& stream, Record record, std::string_view payload);
// Nothing after the last whole one.
std::optional<Saved> readRecord(StreamReader& stream);

// Reads ahead in one stream, among the records that pass a sieve, as far as a bounded window allows.
class Reference {
public:
    Reference(StreamFiles files, std::function<bool(const Record&)> sieve)
        : stream_(std::move(files)), sieve_(std::move(sieve)) {}

    // With `fenced`, it does not look beyond a fence that has not been taken.
    const Saved* find(const Key& key, bool fenced = false);
    // It must have been found.
    Saved take(const Key& key);
    // The first step that has not been taken, if it comes before the record that was found last.
    [[nodiscard]] const Record* skippedStep() const;
    // The first record that has not been taken, of those that have been read.
    [[nodiscard]] const Record* first(bool step) const;

    // Whether the stream has run out, and whether it had its End.
    [[nodiscard]] bool exhausted() const { return exhausted_; }
    [[nodiscard]] bool whole() const { return whole_; }
    [[nodiscard]] const StreamReader& stream() const { return stream_; }

private:
    bool readOne();
    bool makeRoom();

    StreamReader stream_;
    std::function<bool(const Record&)> sieve_;
    std::map<std::uint64_t, Saved> pending_; // by their order
    std::map<Key, std::uint64_t> byKey_;
    std::set<std::uint64_t> steps_;
    std::set<std::uint64_t> fences_;
    std::uint64_t count_ = 0;
    std::uint64_t found_ = 0;
    std::size_t held_ = 0; // bytes
    bool exhausted_ = false;
    bool whole_ = false;
};

} // namespace rankdbg::runs
