// The code that a patched instruction jumps to. It is a filter: it lets a thread pass where no breakpoint
// would stop it, and otherwise traps with every register restored and nothing counted.
//
//     save; test; count or log; restore; the displaced instructions; jump back
//     trap: restore; int3; jump to the site
#pragma once

#include "filters/term.hpp"
#include "patching/displacement.hpp"

#include <map>

namespace rankdbg::patching {

// Code whose references to the outside are still to be filled in.
struct Code {
    struct Reference {
        std::size_t field = 0; // of 32 bits
        std::size_t end = 0;   // of its instruction
        Address target = 0;
        auto operator<=>(const Reference&) const = default;
    };

    std::string bytes;
    std::vector<Reference> references;

    auto operator<=>(const Code&) const = default;
    [[nodiscard]] std::string placedAt(Address address) const;
};

struct StubPlan {
    struct Trace {
        filters::Term condition;
        std::vector<filters::Term> logged;
    };
    struct Counted {
        filters::Term condition;
        Address passesLeft = 0;
    };

    Displacement displacement;
    std::vector<filters::Term> conditions; // of the breakpoints that trap whenever theirs holds
    // One or the other, since a pass that has been counted must not trap.
    std::optional<Counted> counted;
    std::vector<Trace> traces;

    Address off = 0;    // stubs::Request's
    Address shared = 0; // stubs::Shared
    std::uint32_t layout = 0;
};

// Its places are offsets in its code.
struct Stub {
    // A thread in [from, to) has changed nothing but its own registers, and can go on at either exit.
    struct Zone {
        std::size_t from = 0;
        std::size_t to = 0;
        std::size_t toTrap = 0;
        std::size_t toPass = 0;
    };

    Displacement displacement;
    Code code;
    std::array<Zone, 2> zones;
    std::size_t displaced = 0; // from here to `trap` it is the program's code
    std::size_t trap = 0;
    std::size_t afterTrap = 0;
    std::map<std::size_t, Address> origins; // of the displaced instructions

    // The lowest and highest address at which it can start.
    [[nodiscard]] std::pair<Address, Address> window() const;
    // What replaces the site's first bytes, once it stands at that address.
    [[nodiscard]] std::string jumpTo(Address address) const;
};

Stub buildStub(const StubPlan& plan);

} // namespace rankdbg::patching
