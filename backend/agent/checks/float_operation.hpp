// What an x86-64 floating-point instruction was about to do when it trapped.
#pragma once

#include "rank_abi/check_records.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::agent {

struct FloatOperation {
    enum class Operator { Add, Subtract, Multiply, Divide, Root, Fused, Compare, ToInteger, Convert };
    // A register such as "$xmm1", or an expression for the address of memory.
    struct Operand {
        std::string text;
        bool inMemory = false;
        bool broadcast = false; // one element serves every lane
    };

    Operator what = Operator::Add;
    bool doubles = true;
    int lanes = 1;
    std::vector<Operand> operands; // as in a - b, or a * b + c
    bool negatesProduct = false;
    bool subtractsAddend = false;
    int integerBits = 32;

    // From a line of GDB's `disassemble`. Nothing for an instruction that it does not know.
    static std::optional<FloatOperation> parse(std::string_view line);
};

struct FloatFault {
    check::Kind kind;
    std::string text;
    std::string operand; // what is wrong with one, if the fault lies in memory

    [[nodiscard]] bool isOfMemory() const { return !operand.empty(); }
};

// `read` gives the bits of an operand in a lane. Nothing if the operation only meets a NaN that was made
// before.
std::optional<FloatFault>
judgeOperation(const FloatOperation& operation,
               const std::function<std::uint64_t(const FloatOperation::Operand&, int lane)>& read);

} // namespace rankdbg::agent
