// The intrinsics on the bits of integers.

#include "base/text.hpp"
#include "values/intrinsics.hpp"

#include <bit>
#include <fmt/core.h>

namespace rankdbg::values {
namespace {

using Call = const Arguments&;

// The first argument's bits, without its sign extended, and the other arguments.
struct Operands {
    Bits bits = 0;
    int width = 0;
    std::array<Int, 2> more{};

    // An argument that counts bits, from 0 to the width less `spare`.
    [[nodiscard]] int count(std::size_t which, Int spare = 0) const { return within(more.at(which), spare); }
    [[nodiscard]] int within(Int number, Int spare) const {
        if (number < 0 || number > width - spare) {
            unavailable(fmt::format("{} is no place or count among {} bits.", decimal(number), width));
        }
        return static_cast<int>(number);
    }
    [[nodiscard]] Bits bit() const { return Bits{1} << count(0, 1); }
};

constexpr int widest = 128;

Bits left(Bits bits, int by) {
    return by >= widest ? 0 : bits << by;
}

Bits right(Bits bits, int by) {
    return by >= widest ? 0 : bits >> by;
}

Bits lowest(int count) {
    return left(1, count) - 1;
}

enum class Gives { Same, Wider, Count, Truth };

Intrinsic onBits(std::string_view names, std::string_view parameters, Gives gives,
                 Bits (*compute)(const Operands&)) {
    return {
        names, parameters, [=](Call call) {
            std::vector<Value> operands;
            std::vector<Element> types;
            for (const auto name : split(parameters, ' ')) {
                types.push_back(
                    operands.emplace_back(call.typed(std::string(name), {Category::Integer})).element);
            }
            const auto own = gives == Gives::Wider ? commonType(types[0], types[1]) : types[0];
            const auto result = gives == Gives::Count   ? call.integerResult()
                                : gives == Gives::Truth ? Element::of(Category::Logical, 4)
                                                        : own;
            return elemental(std::move(operands), result, [=](const char* const* in, char* out) {
                Operands given{static_cast<Bits>(types[0].load(in[0])) & lowest(8 * own.kind), 8 * own.kind};
                for (std::size_t i = 1; i < types.size(); ++i) {
                    given.more.at(i - 1) = types[i].load(in[i]);
                }
                result.storeBits(out, compute(given));
            });
        }};
}

Bits countWhile(const Operands& given, bool (*holds)(const Operands&, int)) {
    int count = 0;
    while (count < given.width && holds(given, count)) {
        ++count;
    }
    return static_cast<Bits>(count);
}

} // namespace

std::vector<Intrinsic> bitIntrinsics() {
    using In = const Operands&;
    return {
        onBits("iand", "i j", Gives::Wider, [](In in) { return in.bits & static_cast<Bits>(in.more[0]); }),
        onBits("ior", "i j", Gives::Wider, [](In in) { return in.bits | static_cast<Bits>(in.more[0]); }),
        onBits("ieor", "i j", Gives::Wider, [](In in) { return in.bits ^ static_cast<Bits>(in.more[0]); }),
        onBits("not", "i", Gives::Same, [](In in) { return ~in.bits; }),
        onBits("shiftl lshift", "i shift", Gives::Same, [](In in) { return left(in.bits, in.count(0)); }),
        onBits("shiftr", "i shift", Gives::Same, [](In in) { return right(in.bits, in.count(0)); }),
        onBits("shifta rshift", "i shift", Gives::Same,
               [](In in) {
                   const bool negative = right(in.bits, in.width - 1) != 0;
                   return right(in.bits, in.count(0)) | (negative ? ~lowest(in.width - in.count(0)) : 0);
               }),
        onBits("ishft", "i shift", Gives::Same,
               [](In in) {
                   return in.more[0] < 0 ? right(in.bits, in.within(-std::max<Int>(in.more[0], -1000), 0))
                                         : left(in.bits, in.count(0));
               }),
        onBits("ibset", "i pos", Gives::Same, [](In in) { return in.bits | in.bit(); }),
        onBits("ibclr", "i pos", Gives::Same, [](In in) { return in.bits & ~in.bit(); }),
        onBits("btest", "i pos", Gives::Truth, [](In in) { return (in.bits & in.bit()) / in.bit(); }),
        onBits("ibits", "i pos len", Gives::Same,
               [](In in) { return right(in.bits, in.count(0)) & lowest(in.count(1, in.count(0))); }),
        onBits("popcnt", "i", Gives::Count,
               [](In in) {
                   return static_cast<Bits>(std::popcount(static_cast<std::uint64_t>(in.bits))) +
                          static_cast<Bits>(std::popcount(static_cast<std::uint64_t>(in.bits >> 64U)));
               }),
        onBits("leadz", "i", Gives::Count,
               [](In in) {
                   return countWhile(in, [](In of, int n) { return right(of.bits, of.width - 1 - n) == 0; });
               }),
        onBits("trailz", "i", Gives::Count,
               [](In in) {
                   return countWhile(in, [](In of, int n) { return (of.bits & lowest(n + 1)) == 0; });
               }),
    };
}

} // namespace rankdbg::values
