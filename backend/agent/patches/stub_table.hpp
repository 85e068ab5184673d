// The stubs in one rank. None is ever overwritten, since a thread may be in it long after its patch has gone.
#pragma once

#include "mi/types.hpp"
#include "patching/stub.hpp"

namespace rankdbg::agent {

struct PlacedStub : patching::Stub {
    mi::Address address = 0;
};

struct StubTable {
    std::map<mi::Address, PlacedStub> all;          // by their addresses
    std::map<mi::Address, const PlacedStub*> inUse; // by the sites that jump to them now

    // The stub that holds this instruction.
    [[nodiscard]] const PlacedStub* around(mi::Address pc) const {
        const auto after = all.upper_bound(pc);
        const auto* stub = after == all.begin() ? nullptr : &std::prev(after)->second;
        return stub != nullptr && pc - stub->address < stub->code.bytes.size() ? stub : nullptr;
    }
};

} // namespace rankdbg::agent
