// DWARF's expressions, which say where a variable lies and what an array's bounds are.
#pragma once

#include "symbols/die.hpp"
#include "symbols/machine.hpp"

namespace rankdbg::symbols {

class Activation;

struct Location {
    std::optional<Address> address;
    std::optional<Address> loadedFrom; // where the address itself lay, if reading it was the last step
    // Without an address, the value itself. Optimised code may have lost some of its bytes.
    std::string bytes;
    std::vector<bool> lost;
    std::optional<unsigned> inRegister;
    Die pointsTo; // a pointer that is optimised away, to a variable that is not

    // The address, or else the number that the bytes are.
    [[nodiscard]] std::uint64_t number() const;
};

struct Operands {
    std::optional<Address> object;      // of the array whose bound this is
    std::optional<std::uint64_t> first; // on the stack at the start: the dimension of an assumed-rank array
    int depth = 0;                      // of expressions that call others
};

// The attribute is one expression, or a list of them by instruction.
Location evaluate(Dwarf_Attribute attribute, Activation& activation, const Operands& operands);
// What DW_OP_call_frame_cfa gives: the stack pointer before the call that made the frame.
Address canonicalFrameAddress(Activation& activation);
// Whether it gives the same in every frame of a thread.
bool isStatic(Dwarf_Attribute attribute);

} // namespace rankdbg::symbols
