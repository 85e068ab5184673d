// One call of one procedure, as a frame shows it: where its variables lie, and those of its hosts.
#pragma once

#include "symbols/location.hpp"
#include "symbols/type.hpp"

namespace rankdbg::symbols {

// A variable in the call that it belongs to.
struct Instance;

class Activation {
public:
    Activation(Program& program, Memory& memory, Frame& frame);
    // For what needs no frame's registers and may be another file's: a module's variables, a type's
    // components.
    [[nodiscard]] Activation in(const Image& image) const;

    [[nodiscard]] Program& program() const { return *program_; }
    [[nodiscard]] Memory& memory() const { return *memory_; }
    [[nodiscard]] Frame& frame() const { return *frame_; }
    [[nodiscard]] const Image& image() const { return image_; }
    [[nodiscard]] Address pcInFile() const { return frame_->position().pc - image_.bias; }
    [[nodiscard]] Activation reading(Memory& memory) const;
    // The blocks around the instruction, innermost first, and last the frame's procedure.
    [[nodiscard]] std::span<const Die> scopes() const { return std::span(scopes_).subspan(first_, count_); }
    // Those of all the frames at this instruction. The last is the procedure that the others were inlined
    // into.
    [[nodiscard]] std::span<const Die> scopesOfCode() const { return scopes_; }

    // A host's variable is in a caller's frame, or for an OpenMP region in another thread's.
    [[nodiscard]] Instance instanceOf(const Die& variable) const;
    [[nodiscard]] Location locate(const Die& variable, int depth = 0) const;
    [[nodiscard]] std::int64_t integerIn(const Die& variable, int depth = 0) const;
    // A bound, stride or length, which is a constant, an expression or a variable. Nothing if there is none.
    std::optional<std::int64_t> property(const Die& owner, unsigned attribute, const Operands& operands);

    // What DWARF's expressions ask for.
    Address frameBase(int depth);
    Address threadLocal(Address offset);
    // What the caller put in a register, which is known if it has noted how to compute that again.
    std::uint64_t passedIn(unsigned number, int depth);

private:
    void selectFrame();
    [[nodiscard]] Die ownCopyOf(const Die& variable, const Die& procedure) const;

    Program* program_;
    Memory* memory_;
    Frame* frame_;
    Image image_;
    std::vector<Die> scopes_; // of all the frames at this instruction, innermost first
    std::size_t first_ = 0;
    std::size_t count_ = 0;
};

struct Instance {
    Activation activation;
    Die die;
};

} // namespace rankdbg::symbols
