#include "filters/storage.hpp"

#include "filters/number.hpp"

namespace rankdbg::filters {

Storage Storage::inMemory(const Term& address) {
    return Storage({{.size = std::numeric_limits<std::int64_t>::max(), .address = address}});
}

Storage Storage::ofWord(const Term& word) {
    return Storage({{.size = 8, .word = word}});
}

Term Storage::address() const {
    const auto address = pieces_.size() == 1 ? pieces_.front().address : std::nullopt;
    if (!address) {
        refuse("It needs the address of something that the compiler keeps in registers here.");
    }
    return *address;
}

Storage Storage::at(const Term& offset) const {
    auto skipped = offset.constant().value_or(-1);
    if (isInMemory() || skipped < 0) {
        return inMemory(address() + offset);
    }
    std::vector<Piece> rest;
    for (auto piece : pieces_) {
        const auto inner = std::min(skipped, piece.size);
        skipped -= inner;
        piece.size -= inner;
        if (piece.address) {
            piece.address = *piece.address + inner;
        } else if (piece.word && inner > 0) {
            piece.word =
                inner < 8 ? std::optional(Term::of(Op::ShiftRight, {*piece.word, 8 * inner})) : std::nullopt;
        }
        if (piece.size > 0) {
            rest.push_back(piece);
        }
    }
    return Storage(rest);
}

Storage Storage::guarded(const Term& test) const {
    auto pieces = pieces_;
    for (auto& piece : pieces) {
        if (auto& used = piece.address ? piece.address : piece.word) {
            used = require(test, *used);
        }
    }
    return Storage(pieces);
}

Term Storage::read(int size) const {
    const auto first = pieces_.empty() || pieces_.front().size < size ? Piece() : pieces_.front();
    if (first.address) {
        return load(*first.address, size);
    }
    if (!first.word) {
        symbols::optimisedOut();
    }
    return *first.word;
}

Storage::Piece Storage::asPiece(std::int64_t size) const {
    auto piece = pieces_.empty() ? Piece() : pieces_.front();
    piece.size = size;
    return piece;
}

} // namespace rankdbg::filters
