#include "agent/evaluation/gdb_frame.hpp"

#include "agent/evaluation/fiber.hpp"
#include "agent/stack/unwinding.hpp"

#include <cstring>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

struct Register {
    std::vector<std::string> words; // GDB's expression for each eight bytes
    bool survivesCalls = false;
};

// By the numbers of the processor's ABI for DWARF.
Register registerNumbered(unsigned number) {
#if defined(__x86_64__)
    constexpr std::array names = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp"};
    if (number < 16) {
        return {{number < 8 ? fmt::format("${}", names.at(number)) : fmt::format("$r{}", number)},
                number == 3 || number == 6 || number == 7 || number >= 12};
    }
    if ((number >= 17 && number <= 32) || (number >= 67 && number <= 82)) {
        const auto vector = fmt::format("$xmm{}.v2_int64", number <= 32 ? number - 17 : number - 51);
        return {{vector + "[0]", vector + "[1]"}};
    }
#elif defined(__aarch64__)
    if (number < 32) {
        return {{number == 31 ? "$sp" : fmt::format("$x{}", number)}, number >= 19};
    }
    if (number >= 64 && number < 96) {
        const auto vector = fmt::format("$v{}.d.u", number - 64);
        return {{vector + "[0]", vector + "[1]"}, number >= 72 && number < 80};
    }
#elif defined(__powerpc64__)
    if (number < 32) {
        return {{fmt::format("$r{}", number)}, number == 1 || number == 2 || number >= 13};
    }
#endif
    symbols::unavailable(
        fmt::format("It is in register {}, which rankdbg cannot read. Compile with -O0.", number));
}

Task<bool> haltAll(Threads& threads) {
    co_await threads.haltAll();
    co_return true;
}

} // namespace

bool isInnermost(const std::vector<mi::CodePoint>& points, int frame) {
    auto at = static_cast<std::size_t>(frame);
    while (at > 0 && at < points.size() && points[at - 1].address == points[at].address) {
        --at;
    }
    return at == 0 || (at < points.size() && points[at - 1].place.function == "<signal handler called>");
}

GdbFrame::GdbFrame(Process process, mi::Context context, const mi::CodePoint& at, bool innermost)
    : process_(process), context_(context),
      position_{at.address - (innermost ? 0 : 1), at.place.function.value_or(""), at.place.file.value_or(""),
                at.place.line.value_or(0)},
      innermost_(innermost) {}

std::uint64_t GdbFrame::word(const std::string& expression) {
    const auto text = obtain(
        process_.gdb.expressions.evaluate(context_, "(unsigned long long) " + expression, mi::Language::C));
    char* end = nullptr;
    const auto number = std::strtoull(text.c_str(), &end, 0);
    if (end == text.c_str()) { // <not saved>
        symbols::optimisedOut();
    }
    return number;
}

void GdbFrame::knowRegisters(const std::map<unsigned, std::uint64_t>& words) {
    for (const auto& [number, bits] : words) {
        registers_[number].assign(reinterpret_cast<const char*>(&bits), sizeof bits);
    }
}

std::string GdbFrame::readRegister(unsigned number) {
    if (!registers_.contains(number)) {
        const auto known = registerNumbered(number);
        if (!innermost_ && !known.survivesCalls) { // GDB would give what an inner frame has left there
            symbols::optimisedOut();
        }
        std::string bytes;
        for (const auto& expression : known.words) {
            const auto bits = word(expression);
            bytes.append(reinterpret_cast<const char*>(&bits), sizeof bits);
        }
        registers_[number] = bytes;
    }
    return registers_[number];
}

void GdbFrame::writeRegister(unsigned number, std::string_view bytes) {
    registers_.erase(number);
    for (const auto& expression : registerNumbered(number).words) {
        std::uint64_t bits = 0;
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits));
        obtain(process_.gdb.expressions.evaluate(context_, fmt::format("{} = {:#x}", expression, bits),
                                                 mi::Language::C));
    }
}

GdbFrame* GdbFrame::outerFrame(std::shared_ptr<const Points> points, mi::Context context) {
    if (context.frame >= std::ssize(*points)) {
        return nullptr;
    }
    const auto& at = (*points)[static_cast<std::size_t>(context.frame)];
    auto& frame = owned_.emplace_back(
        std::make_unique<GdbFrame>(process_, context, at, isInnermost(*points, context.frame)));
    frame->points_ = std::move(points);
    return frame.get();
}

symbols::Frame* GdbFrame::caller() {
    if (!points_) {
        points_ =
            std::make_shared<const Points>(obtain(unwind(process_.gdb, process_.libraries, context_.thread)));
    }
    if (!caller_) {
        caller_ = outerFrame(points_, {context_.thread, context_.frame + 1});
    }
    return *caller_;
}

std::vector<symbols::Frame*> GdbFrame::otherThreads() {
    if (others_) {
        return *others_;
    }
    // While a condition is tested they run. The rank's run resumes them if it turns out false.
    waitFor(haltAll(process_.threads));
    std::vector<Frame*> found;
    for (const auto thread : process_.threads.all()) {
        if (thread == context_.thread || process_.threads.helpers.contains(thread) ||
            !process_.threads.isHalted(thread)) {
            continue;
        }
        auto points = waitFor(unwind(process_.gdb, process_.libraries, thread));
        if (auto* frame =
                points ? outerFrame(std::make_shared<const Points>(std::move(*points)), {thread}) : nullptr) {
            found.push_back(frame);
        }
    }
    return others_.emplace(std::move(found));
}

symbols::Address GdbFrame::threadLocal(const std::string& symbol) {
    return word("&'" + symbol + '\'');
}

} // namespace rankdbg::agent
