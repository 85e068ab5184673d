// Where an object's bytes will be whenever a thread passes one instruction.
#pragma once

#include "filters/term.hpp"

namespace rankdbg::filters {

class Storage {
public:
    // Either in memory, or the word itself. With neither it is optimised away.
    struct Piece {
        std::int64_t size = 0;
        std::optional<Term> address;
        std::optional<Term> word;
    };

    Storage() = default;
    explicit Storage(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {}
    static Storage inMemory(const Term& address);
    static Storage ofWord(const Term& word);

    [[nodiscard]] bool isInMemory() const { return pieces_.size() == 1 && pieces_.front().address; }
    [[nodiscard]] Term address() const;
    // Only memory can take an offset that is not a constant.
    [[nodiscard]] Storage at(const Term& offset) const;
    // Any use of it is doubt unless the test holds.
    [[nodiscard]] Storage guarded(const Term& test) const;
    // The bytes beyond `size` are arbitrary.
    [[nodiscard]] Term read(int size) const;
    // Its address, or else its first word.
    [[nodiscard]] Term number() const { return isInMemory() ? address() : read(1); }
    [[nodiscard]] Piece asPiece(std::int64_t size) const;

private:
    std::vector<Piece> pieces_;
};

} // namespace rankdbg::filters
