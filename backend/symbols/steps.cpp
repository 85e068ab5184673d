#include "symbols/steps.hpp"

#include <algorithm>

namespace rankdbg::symbols {

Steps Steps::at(Dwarf_Attribute attribute, Address pc) {
    Dwarf_Op* first = nullptr;
    std::size_t count = 0;
    if (dwarf_getlocation(&attribute, &first, &count) != 0 &&
        dwarf_getlocation_addr(&attribute, pc, &first, &count, 1) != 1) {
        optimisedOut();
    }
    return {attribute, {first, count}};
}

Steps Steps::ofFrameAddress(Binary& binary, Address pc, std::shared_ptr<Dwarf_Frame>& owner) {
    for (Dwarf_CFI* rules : binary.frameRules()) {
        Dwarf_Frame* found = nullptr;
        if (dwarf_cfi_addrframe(rules, pc, &found) != 0) {
            continue;
        }
        owner.reset(found, std::free);
        Dwarf_Op* steps = nullptr;
        std::size_t count = 0;
        if (dwarf_frame_cfa(found, &steps, &count) == 0 && count > 0) {
            return {{}, {steps, count}};
        }
    }
    unavailable(
        "The program does not say how to find this frame. Compile it with -fasynchronous-unwind-tables.");
}

std::vector<Steps::Piece> Steps::pieces() const {
    constexpr std::size_t largest = 65536;
    std::vector<Piece> found;
    for (auto rest = all;;) {
        const auto end = std::ranges::find(rest, DW_OP_piece, &Dwarf_Op::atom);
        if (end == rest.end()) {
            return found;
        }
        if (end->number > largest) {
            damaged("a variable has a piece of absurd size");
        }
        found.push_back({{attribute, {rest.begin(), end}}, end->number});
        rest = {end + 1, rest.end()};
    }
}

std::size_t Steps::targetOf(const Dwarf_Op& step) const {
    const auto target = step.offset + 3 + static_cast<Dwarf_Word>(static_cast<std::int16_t>(step.number));
    return static_cast<std::size_t>(std::ranges::find(all, target, &Dwarf_Op::offset) - all.begin());
}

Address Steps::addressOf(const Dwarf_Op& step) const {
    Dwarf_Addr address = step.number;
    if (step.atom != DW_OP_addr) {
        auto holder = attributeOf(step);
        dwarf_formaddr(&holder, &address);
    }
    if (address == 0) { // the linker has dropped the variable
        optimisedOut();
    }
    return address;
}

Die Steps::dieOf(const Dwarf_Op& step) const {
    auto own = attribute;
    Dwarf_Die die;
    return dwarf_getlocation_die(&own, &step, &die) == 0 ? Die(die) : Die();
}

Dwarf_Attribute Steps::attributeOf(const Dwarf_Op& step) const {
    auto own = attribute;
    Dwarf_Attribute found;
    if (dwarf_getlocation_attr(&own, &step, &found) != 0) {
        optimisedOut();
    }
    return found;
}

std::string Steps::blockOf(const Dwarf_Op& step) const {
    auto holder = attributeOf(step);
    Dwarf_Block block{};
    return dwarf_formblock(&holder, &block) == 0 ? std::string(block.data, block.data + block.length) : "";
}

bool oneOf(unsigned step, std::initializer_list<unsigned> steps) {
    return std::ranges::find(steps, step) != steps.end();
}

std::optional<unsigned> registerIn(const Dwarf_Op& step) {
    if (within(step.atom, DW_OP_reg0, DW_OP_reg31)) {
        return step.atom - DW_OP_reg0;
    }
    const bool named = oneOf(step.atom, {DW_OP_regx, DW_OP_regval_type, DW_OP_GNU_regval_type});
    return named ? std::optional(static_cast<unsigned>(step.number)) : std::nullopt;
}

} // namespace rankdbg::symbols
