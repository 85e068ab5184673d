// Writes x86-64 code that can be placed anywhere within reach of what it refers to.
#pragma once

#include "patching/stub.hpp"

#include <Zydis/Zydis.h>

namespace rankdbg::patching {

struct Operand {
    ZydisEncoderOperand raw{};

    Operand(ZydisRegister name);  // NOLINT(google-explicit-constructor)
    Operand(std::int64_t number); // NOLINT(google-explicit-constructor)
    static Operand at(ZydisRegister base, std::int64_t offset, int size = 8);
};

class Assembler {
public:
    enum class Label : std::size_t {};

    void emit(ZydisMnemonic mnemonic, std::initializer_list<Operand> operands = {},
              ZydisInstructionAttributes prefixes = 0);
    void move(Operand to, Operand from) { emit(ZYDIS_MNEMONIC_MOV, {to, from}); }
    // An instruction as it stands, with its relative operand if it has one.
    void copy(const Instruction& instruction);
    void word(std::uint64_t bits);

    Label newLabel();
    void bind(Label label);
    void jump(ZydisMnemonic mnemonic, Label label);
    void jump(ZydisMnemonic mnemonic, Address target);
    // These two read a word: at a label, or at an address.
    void push(Label word);
    void jumpThrough(Address slot);

    [[nodiscard]] std::size_t size() const { return code_.bytes.size(); }
    Code finish();

private:
    void encode(const ZydisEncoderRequest& request);
    void branch(ZydisMnemonic mnemonic);

    Code code_;
    std::vector<std::size_t> labels_;
    std::vector<std::pair<std::size_t, Label>> uses_; // by the end of the instruction
};

} // namespace rankdbg::patching
