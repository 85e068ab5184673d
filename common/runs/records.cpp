#include "runs/records.hpp"

#include "runs/blocks.hpp"

#include <cstring>

namespace rankdbg::runs {
namespace {

static_assert(sizeof(Record) == 80 && std::has_unique_object_representations_v<Record>);

std::size_t weightOf(const Saved& saved) {
    constexpr std::size_t bookkeeping = 256;
    return saved.payload.size() + bookkeeping;
}

} // namespace

Record& Record::named(std::string_view text) {
    name = {};
    text.copy(name.data(), name.size());
    return *this;
}

std::string_view Record::nameText() const {
    return {name.data(), ::strnlen(name.data(), name.size())};
}

void writeRecord(StreamWriter& stream, Record record, std::string_view payload) {
    record.stored = payload.size();
    stream.append(bytesOf(record));
    stream.append(payload);
}

// Piece by piece, so that a spoilt length takes no more memory than the file has.
std::optional<Saved> readRecord(StreamReader& stream) {
    constexpr std::uint64_t piece = std::uint64_t{16} << 20U;
    Saved saved;
    bool whole = stream.read({reinterpret_cast<char*>(&saved.record), sizeof saved.record});
    for (std::size_t done = 0; whole && done < saved.record.stored; done = saved.payload.size()) {
        saved.payload.resize(done + std::min(piece, saved.record.stored - done));
        whole = stream.read(std::span(saved.payload).subspan(done));
    }
    return whole ? std::optional(std::move(saved)) : std::nullopt;
}

bool Reference::readOne() {
    auto saved = exhausted_ ? std::nullopt : readRecord(stream_);
    exhausted_ = !saved;
    whole_ = whole_ || (saved && saved->record.act == Act::End);
    if (saved && sieve_(saved->record) && byKey_.try_emplace(saved->record.key, ++count_).second) {
        if (saved->record.isStep()) {
            steps_.insert(count_);
        }
        if (saved->record.isFence()) {
            fences_.insert(count_);
        }
        held_ += weightOf(*saved);
        pending_.emplace(count_, std::move(*saved));
    }
    return !exhausted_;
}

// What the run has left behind gives way, unless it is a step.
bool Reference::makeRoom() {
    constexpr std::size_t window = std::size_t{64} << 20U;
    constexpr std::size_t fewest = 64; // however large they are
    while (held_ > window && pending_.size() > fewest) {
        const auto& [order, oldest] = *pending_.begin();
        if (order > found_ || oldest.record.isStep()) {
            return false;
        }
        take(Key(oldest.record.key));
    }
    return true;
}

const Saved* Reference::find(const Key& key, bool fenced) {
    while (!byKey_.contains(key)) {
        if ((fenced && !fences_.empty()) || !makeRoom() || !readOne()) {
            return nullptr;
        }
    }
    const auto order = byKey_[key];
    if (fenced && !fences_.empty() && *fences_.begin() < order) {
        return nullptr;
    }
    found_ = order;
    return &pending_[order];
}

Saved Reference::take(const Key& key) {
    const auto order = byKey_.extract(key).mapped();
    auto saved = std::move(pending_.extract(order).mapped());
    steps_.erase(order);
    fences_.erase(order);
    held_ -= weightOf(saved);
    return saved;
}

const Record* Reference::skippedStep() const {
    return !steps_.empty() && *steps_.begin() < found_ ? first(true) : nullptr;
}

const Record* Reference::first(bool step) const {
    const auto found = !step            ? pending_.begin()
                       : steps_.empty() ? pending_.end()
                                        : pending_.find(*steps_.begin());
    return found != pending_.end() ? &found->second.record : nullptr;
}

} // namespace rankdbg::runs
