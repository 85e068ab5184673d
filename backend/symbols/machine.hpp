// All that reading a value needs of a stopped process. A failure is a Problem.
#pragma once

#include "symbols/problem.hpp"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rankdbg::symbols {

using Address = std::uint64_t;

class Memory {
public:
    virtual ~Memory() = default;
    virtual void read(Address address, std::span<char> to) = 0;
    virtual void write(Address address, std::string_view bytes) = 0;

    template <class T>
    T load(Address address) {
        T loaded{};
        read(address, {reinterpret_cast<char*>(&loaded), sizeof loaded});
        return loaded;
    }
};

// One frame of a stack. A procedure that was inlined has a frame of its own, with its caller's registers.
class Frame {
public:
    struct Position {
        Address pc = 0; // in a frame that has called another, within the call and not after it
        std::string function;
        std::string file;
        int line = 0;
    };

    virtual ~Frame() = default;
    [[nodiscard]] virtual const Position& position() const = 0;
    // Registers go by DWARF's numbers.
    virtual std::string readRegister(unsigned number) = 0;
    virtual void writeRegister(unsigned number, std::string_view bytes) = 0;
    // Null for the outermost frame. Frames live as long as the one that gave them.
    virtual Frame* caller() = 0;
    // The innermost frame of each other thread.
    virtual std::vector<Frame*> otherThreads() = 0;
    // Where this frame's thread keeps its copy of an ELF symbol.
    virtual Address threadLocal(const std::string& symbol) = 0;
};

} // namespace rankdbg::symbols
