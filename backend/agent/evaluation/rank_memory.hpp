// A rank's memory as one evaluation sees it. It is read directly, which is a thousand times faster than
// through GDB; GDB gives what the system refuses, and what a core file leaves to the program's own file.
#pragma once

#include "io/core_file.hpp"
#include "mi/gdb.hpp"
#include "symbols/machine.hpp"

namespace rankdbg::agent {

// It must be used on a fiber.
class RankMemory : public symbols::Memory {
public:
    struct Source {
        io::Loop& loop;
        mi::Gdb& gdb;
        mi::ThreadId thread;
        int pid = 0;
        const io::CoreContents* core = nullptr; // in place of a process
    };

    // Once `valid` is false nothing more is read, since the bytes would be of another moment.
    RankMemory(Source source, std::function<bool()> valid) : source_(source), valid_(std::move(valid)) {}

    void read(symbols::Address address, std::span<char> to) override;
    void write(symbols::Address address, std::string_view bytes) override;

    [[nodiscard]] bool written() const { return written_; }
    // The evaluation has ended, and only values that it kept, such as $1, read here from now on.
    void keepWhile(std::function<bool()> valid);

private:
    void beforeAccess(std::size_t size);

    Source source_;
    std::function<bool()> valid_;
    std::size_t effort_ = 0; // since the loop last turned
    bool written_ = false;
    bool kept_ = false;
};

} // namespace rankdbg::agent
