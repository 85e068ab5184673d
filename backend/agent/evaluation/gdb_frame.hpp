// A frame whose registers and callers GDB finds, when they are first needed. It must be used on a fiber.
#pragma once

#include "agent/control/threads.hpp"
#include "agent/stack/stack.hpp"
#include "mi/gdb.hpp"
#include "symbols/machine.hpp"

namespace rankdbg::agent {

class GdbFrame : public symbols::Frame {
public:
    struct Process {
        mi::Gdb& gdb;
        Libraries& libraries;
        Threads& threads;
    };

    // Unless it is `innermost`, the point's address is where a call returns to.
    GdbFrame(Process process, mi::Context context, const mi::CodePoint& at, bool innermost);

    [[nodiscard]] const Position& position() const override { return position_; }
    std::string readRegister(unsigned number) override;
    void writeRegister(unsigned number, std::string_view bytes) override;
    Frame* caller() override;
    std::vector<Frame*> otherThreads() override;
    symbols::Address threadLocal(const std::string& symbol) override;

    void knowRegisters(const std::map<unsigned, std::uint64_t>& words);

private:
    using Points = std::vector<mi::CodePoint>;

    GdbFrame* outerFrame(std::shared_ptr<const Points> points, mi::Context context);
    std::uint64_t word(const std::string& expression);

    Process process_;
    mi::Context context_;
    Position position_;
    bool innermost_;
    std::map<unsigned, std::string> registers_;
    std::shared_ptr<const Points> points_; // of the whole thread
    std::optional<GdbFrame*> caller_;
    std::optional<std::vector<Frame*>> others_;
    std::vector<std::unique_ptr<GdbFrame>> owned_;
};

// Whether a frame stands at an instruction that is yet to run, and not in a call: the first one, those that
// it was inlined into, and one that a signal has interrupted.
bool isInnermost(const std::vector<mi::CodePoint>& points, int frame);

} // namespace rankdbg::agent
