#include "symbols/statements/jumps.hpp"

#include <cstring>
#include <span>

namespace rankdbg::symbols {
namespace {

using Bytes = std::span<const unsigned char>;

struct Jump {
    std::size_t length = 0;
    std::int64_t distance = 0; // from its end
    bool conditional = false;
};

// What the bytes are, if they begin an instruction.
std::optional<Jump> jumpIn(Bytes code) {
    if (code.size() >= 2 && (code[0] == 0xeb || (code[0] & 0xf0U) == 0x70)) {
        return Jump{2, static_cast<std::int8_t>(code[1]), code[0] != 0xeb};
    }
    const bool conditional = code.size() >= 6 && code[0] == 0x0f && (code[1] & 0xf0U) == 0x80;
    if (!conditional && (code.size() < 5 || code[0] != 0xe9)) {
        return std::nullopt;
    }
    std::int32_t distance = 0;
    std::memcpy(&distance, &code[conditional ? 2 : 1], sizeof distance);
    return Jump{conditional ? 6U : 5U, distance, conditional};
}

// The conditional jump that ends at this address, if it leads forwards and no further than `limit`.
std::optional<Address> testBefore(Binary& binary, Address address, Address limit) {
    for (const std::size_t length : {6U, 2U}) {
        const auto jump = jumpIn(binary.elf().x86Code(address - length, address));
        if (jump && jump->conditional && jump->length == length && jump->distance > 1 &&
            static_cast<Address>(jump->distance) <= limit - address) {
            return address + static_cast<Address>(jump->distance);
        }
    }
    return std::nullopt;
}

} // namespace

// The row before ends in a conditional jump to the body. Where that falls through, the exit begins with a
// nop.
std::optional<Address> bodyAfterLoopExit(Binary& binary, const LineRow& row) {
    constexpr unsigned char nop = 0x90;
    const auto first = binary.elf().x86Code(row.from, row.from + 1);
    return !first.empty() && first.front() == nop ? testBefore(binary, row.from, row.to - 1) : std::nullopt;
}

std::optional<Address> afterTests(Binary& binary, const std::vector<LineRow>& rows, int count) {
    constexpr Address longestBody = 1U << 24U;
    for (std::size_t index = 1; index < rows.size(); ++index) {
        if (testBefore(binary, rows[index].from, rows[index].from + longestBody) && --count == 0) {
            return rows[index].from;
        }
    }
    return std::nullopt;
}

// Every byte is tried, so that nothing need be decoded. A false alarm costs only time.
bool mayJumpBack(Binary& binary, Address after, Address at, Address end) {
    const auto code = binary.elf().x86Code(at, end);
    for (std::size_t offset = 0; offset < code.size(); ++offset) {
        if (const auto jump = jumpIn(code.subspan(offset))) {
            const Address target = at + offset + jump->length + static_cast<Address>(jump->distance);
            if (after < target && target <= at) {
                return true;
            }
        }
    }
    return code.empty();
}

} // namespace rankdbg::symbols
