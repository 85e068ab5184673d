// An entry on the stack of a DWARF expression. Optimised code has typed ones, to recompute a lost variable.
#pragma once

#include "symbols/die.hpp"

namespace rankdbg::symbols {

struct StackValue {
    std::uint64_t bits = 0;
    std::int64_t encoding = 0; // DW_ATE_...; 0 is the generic type, which holds an address
    std::size_t size = sizeof bits;

    static StackValue typed(const Die& type, std::string_view bytes);
    [[nodiscard]] std::string bytes() const;
    [[nodiscard]] StackValue convertedTo(const Die& type) const;
};

// Both give nothing for a step that is not arithmetic of that many operands.
std::optional<StackValue> applyUnary(unsigned step, const StackValue& operand);
std::optional<StackValue> applyBinary(unsigned step, const StackValue& left, const StackValue& right);

} // namespace rankdbg::symbols
