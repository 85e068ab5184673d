// One of DWARF's expressions as a list of steps, and what its steps refer to.
#pragma once

#include "symbols/binary.hpp"

namespace rankdbg::symbols {

struct Steps {
    Dwarf_Attribute attribute{};
    std::span<Dwarf_Op> all;

    // The attribute is one expression, or a list of them by instruction. `pc` is an address of the file.
    static Steps at(Dwarf_Attribute attribute, Address pc);
    // Those that give the stack pointer before the call that made the frame.
    static Steps ofFrameAddress(Binary& binary, Address pc, std::shared_ptr<Dwarf_Frame>& owner);

    struct Piece;
    // Empty unless the compiler has taken the variable apart.
    [[nodiscard]] std::vector<Piece> pieces() const;
    // The index of the step that a DW_OP_skip or DW_OP_bra leads to.
    [[nodiscard]] std::size_t targetOf(const Dwarf_Op& step) const;
    // In the file, for DW_OP_addr and its indexed forms.
    [[nodiscard]] Address addressOf(const Dwarf_Op& step) const;
    [[nodiscard]] Die dieOf(const Dwarf_Op& step) const;
    [[nodiscard]] Dwarf_Attribute attributeOf(const Dwarf_Op& step) const;
    [[nodiscard]] std::string blockOf(const Dwarf_Op& step) const;
};

struct Steps::Piece {
    Steps steps;
    std::size_t size = 0;
};

inline bool within(unsigned step, unsigned first, unsigned last) {
    return first <= step && step <= last;
}
bool oneOf(unsigned step, std::initializer_list<unsigned> steps);
std::optional<unsigned> registerIn(const Dwarf_Op& step);

// For DW_OP_dup, over, pick, drop, swap and rot. False for any other step.
template <class Entry>
bool shuffle(const Dwarf_Op& step, std::vector<Entry>& stack) {
    const auto top = [&](std::size_t below) -> Entry& {
        if (below >= stack.size()) {
            damaged("a location lacks an operand");
        }
        return stack[stack.size() - 1 - below];
    };
    if (oneOf(step.atom, {DW_OP_dup, DW_OP_over, DW_OP_pick})) {
        stack.push_back(top(step.atom == DW_OP_pick ? step.number : step.atom == DW_OP_over ? 1 : 0));
    } else if (step.atom == DW_OP_drop) {
        top(0);
        stack.pop_back();
    } else if (step.atom == DW_OP_swap) {
        std::swap(top(0), top(1));
    } else if (step.atom == DW_OP_rot) {
        std::swap(top(0), top(1));
        std::swap(top(1), top(2));
    } else {
        return false;
    }
    return true;
}

} // namespace rankdbg::symbols
