#include "patching/displacement.hpp"

#include "filters/number.hpp"

#include <Zydis/Zydis.h>
#include <algorithm>
#include <map>
#include <set>

namespace rankdbg::patching {
namespace {

using filters::refuse;

Instruction::Kind kindOf(const ZydisDecodedInstruction& decoded, bool direct, bool relative) {
    using enum Instruction::Kind;
    switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_CALL:
        return direct ? Call : relative ? CallBySlot : CallComputed;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return direct ? Branch : Plain;
    case ZYDIS_CATEGORY_COND_BR: // JRCXZ and LOOP reach only 127 bytes, and XBEGIN is no plain branch
        return (decoded.opcode & 0xF0U) == 0x70 || (decoded.opcode & 0xF0U) == 0x80 ? Branch : Fixed;
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_CET:      // an indirect branch must still land on its ENDBR64
    case ZYDIS_CATEGORY_STRINGOP: // it takes a step for each byte to leave one
        return Fixed;
    default:
        return direct || decoded.mnemonic == ZYDIS_MNEMONIC_UD2 ? Fixed : Plain;
    }
}

Instruction decodeOne(std::span<const unsigned char> code, Address address) {
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, nullptr, code.data(), code.size(), &decoded))) {
        refuse("Its procedure has an instruction that rankdbg cannot decode.");
    }
    const bool direct = decoded.raw.imm[0].is_relative != 0;
    const bool relative = (decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE) != 0;
    const auto category = decoded.meta.category;
    Instruction one{.address = address,
                    .bytes = std::string(code.begin(), code.begin() + decoded.length),
                    .kind = kindOf(decoded, direct, relative),
                    .mnemonic = decoded.mnemonic,
                    .fallsThrough = category != ZYDIS_CATEGORY_CALL && category != ZYDIS_CATEGORY_RET &&
                                    category != ZYDIS_CATEGORY_UNCOND_BR,
                    .offsetOfTarget = decoded.raw.disp.offset};
    if (relative) {
        one.target =
            one.end() + static_cast<Address>(direct ? decoded.raw.imm[0].value.s : decoded.raw.disp.value);
    }
    return one;
}

// By addresses of the file. Compilers put a landing pad only where nothing falls through to it.
struct Flow {
    std::vector<Address> starts; // in order
    std::set<Address> targets;
    std::set<Address> returns;
    bool jumpsAnywhere = false; // as through a table
};

Flow flowOf(symbols::Binary& binary, const symbols::Die& procedure) {
    Flow flow;
    for (const auto& [from, to] : procedure.ranges()) {
        const auto code = binary.elf().x86Code(from, to);
        for (Address at = from; at - from < code.size();) {
            const auto one = decodeOne(code.subspan(at - from), at);
            flow.starts.push_back(at);
            at = one.end();
            if (one.mnemonic == ZYDIS_MNEMONIC_CALL) {
                flow.returns.insert(at);
            }
            if (one.target) { // also a label whose address is taken
                flow.targets.insert(*one.target);
            }
            flow.jumpsAnywhere = flow.jumpsAnywhere || (one.mnemonic == ZYDIS_MNEMONIC_JMP && !one.target);
        }
        flow.targets.insert(to); // other code begins there
    }
    std::ranges::sort(flow.starts);
    return flow;
}

const Flow& rememberedFlow(symbols::Binary& binary, const symbols::Die& procedure) {
    static std::map<const void*, Flow> known;
    const auto found = known.find(procedure.key());
    return found != known.end() ? found->second
                                : known.emplace(procedure.key(), flowOf(binary, procedure)).first->second;
}

bool canMove(const Instruction& one) {
    return one.kind != Instruction::Kind::Fixed && one.kind != Instruction::Kind::CallComputed;
}

} // namespace

Displacement displace(const symbols::Image& image, Address site) {
    constexpr std::size_t longest = 15;
    const auto start = site - image.bias;
    const auto procedure = image.binary->procedureAt(start);
    if (!procedure) {
        refuse("Its code has no debug information.");
    }
    const Flow& flow = rememberedFlow(*image.binary, procedure);
    const auto first = image.binary->elf().x86Code(start, start + jumpSize);
    const auto returned = flow.returns.lower_bound(start);
    Displacement found{.original = std::string(first.begin(), first.end()),
                       .holdsReturnAddress = returned != flow.returns.end() && *returned < start + jumpSize};
    for (Address at = start;
         !first.empty() && at < start + jumpSize && std::ranges::binary_search(flow.starts, at);) {
        auto code = image.binary->elf().x86Code(at, at + longest);
        for (auto size = longest; code.empty() && --size > 0;) { // at the very end of the code
            code = image.binary->elf().x86Code(at, at + size);
        }
        const auto one = decodeOne(code, at + image.bias);
        if (!canMove(one)) {
            break;
        }
        found.moved.push_back(one);
        at += one.bytes.size();
        if (!one.fallsThrough || flow.jumpsAnywhere || flow.targets.contains(at)) {
            break;
        }
    }
    if (found.moved.empty() || found.replaced() < 2) {
        refuse("The instruction there is too short for a jump, or cannot be moved. Try the next line.");
    }
    return found;
}

} // namespace rankdbg::patching
