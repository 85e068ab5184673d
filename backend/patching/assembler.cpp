#include "patching/assembler.hpp"

#include "filters/number.hpp"

#include <cstring>
#include <fmt/core.h>

namespace rankdbg::patching {
namespace {

constexpr std::size_t fieldSize = 4;

} // namespace

Operand::Operand(ZydisRegister name) {
    raw.type = ZYDIS_OPERAND_TYPE_REGISTER;
    raw.reg.value = name;
}

Operand::Operand(std::int64_t number) {
    raw.type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
    raw.imm.s = number;
}

Operand Operand::at(ZydisRegister base, std::int64_t offset, int size) {
    Operand memory(0);
    memory.raw.type = ZYDIS_OPERAND_TYPE_MEMORY;
    memory.raw.mem = {.base = base, .displacement = offset, .size = static_cast<ZyanU16>(size)};
    return memory;
}

void Assembler::encode(const ZydisEncoderRequest& request) {
    constexpr std::size_t largest = 32768;
    std::array<char, ZYDIS_MAX_INSTRUCTION_LENGTH> bytes{};
    ZyanUSize length = bytes.size();
    if (ZYAN_FAILED(ZydisEncoderEncodeInstruction(&request, bytes.data(), &length))) {
        filters::refuse(fmt::format("rankdbg cannot encode its instruction {}.",
                                    ZydisMnemonicGetString(request.mnemonic)));
    }
    if (size() > largest) {
        filters::refuse("Its code would be too long.");
    }
    code_.bytes.append(bytes.data(), length);
}

void Assembler::emit(ZydisMnemonic mnemonic, std::initializer_list<Operand> operands,
                     ZydisInstructionAttributes prefixes) {
    ZydisEncoderRequest request{
        .machine_mode = ZYDIS_MACHINE_MODE_LONG_64, .mnemonic = mnemonic, .prefixes = prefixes};
    for (const auto& operand : operands) {
        request.operands[request.operand_count++] = operand.raw;
    }
    encode(request);
}

void Assembler::copy(const Instruction& instruction) {
    const auto start = size();
    code_.bytes += instruction.bytes;
    if (instruction.target) {
        code_.references.push_back({start + instruction.offsetOfTarget, size(), *instruction.target});
    }
}

void Assembler::word(std::uint64_t bits) {
    code_.bytes.append(reinterpret_cast<const char*>(&bits), sizeof bits);
}

Assembler::Label Assembler::newLabel() {
    labels_.push_back(0);
    return Label{labels_.size() - 1};
}

void Assembler::bind(Label label) {
    labels_.at(static_cast<std::size_t>(label)) = size();
}

void Assembler::branch(ZydisMnemonic mnemonic) {
    ZydisEncoderRequest request{.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                .mnemonic = mnemonic,
                                .branch_type = ZYDIS_BRANCH_TYPE_NEAR,
                                .branch_width = ZYDIS_BRANCH_WIDTH_32,
                                .operand_count = 1};
    request.operands[0] = Operand(0).raw;
    encode(request);
}

void Assembler::jump(ZydisMnemonic mnemonic, Label label) {
    branch(mnemonic);
    uses_.emplace_back(size(), label);
}

void Assembler::jump(ZydisMnemonic mnemonic, Address target) {
    branch(mnemonic);
    code_.references.push_back({size() - fieldSize, size(), target});
}

void Assembler::push(Label word) {
    emit(ZYDIS_MNEMONIC_PUSH, {Operand::at(ZYDIS_REGISTER_RIP, 0)});
    uses_.emplace_back(size(), word);
}

void Assembler::jumpThrough(Address slot) {
    emit(ZYDIS_MNEMONIC_JMP, {Operand::at(ZYDIS_REGISTER_RIP, 0)});
    code_.references.push_back({size() - fieldSize, size(), slot});
}

Code Assembler::finish() {
    for (const auto& [end, label] : uses_) {
        const auto distance = labels_.at(static_cast<std::size_t>(label)) - end;
        std::memcpy(&code_.bytes[end - fieldSize], &distance, fieldSize);
    }
    return std::move(code_);
}

} // namespace rankdbg::patching
