// A stub's frame, which lies below the red zone. A stub changes no register but those that it saves here.
#pragma once

#include "patching/assembler.hpp"

namespace rankdbg::patching {

struct StubFrame {
    static constexpr ZydisRegister rax = ZYDIS_REGISTER_RAX;
    static constexpr ZydisRegister rcx = ZYDIS_REGISTER_RCX;
    static constexpr ZydisRegister rdx = ZYDIS_REGISTER_RDX;
    static constexpr ZydisRegister rsp = ZYDIS_REGISTER_RSP;

    static constexpr std::int64_t registers = 0; // rax, rdx and rcx, which is DWARF's order
    static constexpr std::int64_t flags = 24;
    static constexpr std::int64_t programsControl = 32; // MXCSR
    static constexpr std::int64_t ownControl = 36;
    static constexpr std::int64_t vectors = 40; // xmm0 and xmm1
    static constexpr std::int64_t slots = 72;
    static constexpr std::int64_t redZone = 128;

    std::int64_t size = slots + redZone;
    bool savesReals = false;

    static Operand at(std::int64_t offset, int size = 8) { return Operand::at(rsp, offset, size); }
};

} // namespace rankdbg::patching
