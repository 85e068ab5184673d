// Bytes that are in no process: a result, a copy, or a variable that lives in registers. They are given an
// address that no process has, so that they are read like any other and pointers in them still lead
// somewhere.
#pragma once

#include "symbols/machine.hpp"

#include <algorithm>
#include <functional>
#include <memory>

namespace rankdbg::values {

class HeldMemory : public symbols::Memory {
public:
    static constexpr symbols::Address start = 0xffff'0000'0000'0000;

    std::string bytes;
    std::vector<bool> lost;                     // those that the optimiser did not keep
    std::shared_ptr<symbols::Memory> process;   // for all other addresses; may be null
    std::function<void(std::string_view)> save; // puts changed bytes back in their register

    void read(symbols::Address address, std::span<char> to) override {
        if (!holds(address, to.size())) {
            outside().read(address, to);
            return;
        }
        for (auto at = address - start; at < address - start + to.size() && at < lost.size(); ++at) {
            if (lost[at]) {
                symbols::optimisedOut();
            }
        }
        bytes.copy(to.data(), to.size(), address - start);
    }

    void write(symbols::Address address, std::string_view changed) override {
        if (!holds(address, changed.size())) {
            outside().write(address, changed);
            return;
        }
        if (!save) {
            symbols::unavailable("The compiler keeps it nowhere, so it cannot be changed. Compile with -O0.");
        }
        bytes.replace(address - start, changed.size(), changed);
        save(bytes);
    }

private:
    [[nodiscard]] bool holds(symbols::Address address, std::size_t size) const {
        if (address >= start && address - start + size > bytes.size() && address - start <= bytes.size()) {
            symbols::optimisedOut();
        }
        return address >= start && address - start <= bytes.size();
    }

    [[nodiscard]] symbols::Memory& outside() const {
        if (!process) {
            symbols::unavailable("That part lies behind a pointer, and was not copied with the rest.");
        }
        return *process;
    }
};

} // namespace rankdbg::values
