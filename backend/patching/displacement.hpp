// Which instructions a jump at one address displaces. They are read from the file, since memory holds GDB's
// breakpoints.
#pragma once

#include "symbols/program.hpp"

namespace rankdbg::patching {

using symbols::Address;

constexpr std::size_t jumpSize = 5;

struct Instruction {
    enum class Kind {
        Plain,
        Branch,       // to `target`, conditional or not
        Call,         // of `target`
        CallBySlot,   // of the address that lies at `target`
        CallComputed, // these two cannot move
        Fixed,
    };

    Address address = 0;
    std::string bytes;
    Kind kind = Kind::Plain;
    int mnemonic = 0;
    bool fallsThrough = true;      // a call does not: its return address must stay the program's
    std::optional<Address> target; // of a Plain one, its operand that is relative to the instruction
    std::size_t offsetOfTarget = 0;

    [[nodiscard]] Address end() const { return address + bytes.size(); }
};

struct Displacement {
    std::vector<Instruction> moved; // nothing leads to any but the first
    // The five bytes at the site. Those beyond the moved instructions stay, and so decide where the jump
    // leads.
    std::string original;
    bool holdsReturnAddress = false; // among those five

    [[nodiscard]] Address site() const { return moved.front().address; }
    [[nodiscard]] Address end() const { return moved.back().end(); }
    // How many bytes the patch replaces.
    [[nodiscard]] std::size_t replaced() const { return std::min<std::size_t>(jumpSize, end() - site()); }
};

// A Problem says why no jump fits there.
Displacement displace(const symbols::Image& image, Address site);

} // namespace rankdbg::patching
