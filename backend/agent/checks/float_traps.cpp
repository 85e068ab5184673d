#include "agent/checks/float_traps.hpp"

#include "agent/control/debugged_rank.hpp"
#include "base/durations.hpp"
#include "base/text.hpp"
#include "rank_abi/float_traps.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

Task<std::uint64_t> numberIn(mi::Gdb& gdb, mi::ThreadId thread, std::string expression) {
    const mi::Context innermost{thread};
    const auto text = co_await gdb.expressions.evaluate(innermost, std::move(expression), mi::Language::C);
    co_return std::strtoull(text.value_or("").c_str(), nullptr, 0);
}

FloatFault faultOfCode(int code, const std::string& subject) {
    return code == FPE_FLTDIV
               ? FloatFault{check::Kind::DivisionByZero, subject + " gives Inf, as for a division by zero."}
           : code == FPE_FLTOVF ? FloatFault{check::Kind::Overflow, subject + " overflows."}
                                : FloatFault{check::Kind::Nan, subject + " gives NaN."};
}

std::optional<FloatOperation> operationAt(const Inspection& at) {
    const auto pc = at.stack.points().front().address;
    const auto listing = obtain(at.process.gdb.memory.disassemble({at.thread}, "", {pc, pc + 1}));
    const auto lines = split(listing, '\n');
    const auto line = std::ranges::find_if(lines, [](std::string_view one) { return one.starts_with("=>"); });
    return line != lines.end() ? FloatOperation::parse(*line) : std::nullopt;
}

std::optional<FloatFault> judgeOperands(const Inspection& at, const FloatOperation& operation) {
    return judgeOperation(operation, [&](const FloatOperation::Operand& operand, int lane) -> std::uint64_t {
        const int size = operation.doubles ? 8 : 4;
        if (operand.inMemory) {
            const auto address = at.number(operand.text) + static_cast<std::uint64_t>(lane * size);
            return operation.doubles ? at.memory->load<std::uint64_t>(address)
                                     : at.memory->load<std::uint32_t>(address);
        }
        const int width = operand.text.starts_with("$z") ? 64 : operand.text.starts_with("$y") ? 32 : 16;
        return at.number(fmt::format("{}.v{}_int{}[{}]", operand.text, width / size, 8 * size, lane));
    });
}

bool isMathematics(const Frame& frame) {
    const auto library = frame.place.library.value_or("");
    return library.starts_with("libm.") || library.starts_with("libm-") || library.starts_with("libmvec");
}

// The library's own frames mostly have no names, but the call has its target.
std::string nameOfCalled(const Inspection& at, mi::InferiorId inferior, mi::Address returnAddress) {
    constexpr std::uint8_t directCall = 0xE8;
    if (at.memory->load<std::uint8_t>(returnAddress - 5) != directCall) {
        return "";
    }
    const auto target =
        returnAddress + static_cast<mi::Address>(at.memory->load<std::int32_t>(returnAddress - 4));
    const auto name = waitFor(at.process.gdb.symbols.placeAt(inferior, target)).function.value_or("");
    return name.ends_with("@plt") ? name.substr(0, name.find('@')) : "";
}

} // namespace

bool FloatTraps::isWanted() const {
    return !rank_.breakpoints().armedOfKind(rank_.rank(), BreakpointKind::Nan).empty();
}

Task<> FloatTraps::setMasks(mi::ThreadId thread, bool masked) {
    // As check::trapsOfDebugger has it.
    const auto change = masked ? fmt::format("| ({} & (unsigned) $fctrl << 7)", masks_.value_or(0))
                               : fmt::format("& ~{}", masks_.value_or(0));
    co_await numberIn(rank_.gdb(), thread, "$mxcsr = (unsigned) $mxcsr " + change);
}

Task<> FloatTraps::learnMasks(mi::ThreadId thread) {
    if (!masks_) {
        const auto now = co_await numberIn(rank_.gdb(), thread, "(unsigned) $mxcsr");
        masks_ = now & (check::invalidMask | check::divisionMask | check::overflowMask);
        // It fails without the preload library, as in a job that was attached to.
        co_await numberIn(rank_.gdb(), thread,
                          fmt::format("*(unsigned *) &{} = {}", check::floatTrapsSymbol, *masks_));
    }
}

Result<> FloatTraps::possible() {
#if defined(__x86_64__)
    return {};
#else
    return fail(ErrorKind::Unavailable,
                "`catch nan` works only on x86-64. Compile with -ffpe-trap, or call feenableexcept.");
#endif
}

void FloatTraps::armWhileRunning() {
    if (isWanted() && !std::exchange(armed_, true)) {
        for (const auto thread : rank_.threads().all()) {
            passing_[thread];
            rank_.threads().interrupt(thread);
        }
    }
}

Task<> FloatTraps::update(bool running) {
    const bool wanted = running && isWanted();
    if (!std::exchange(armed_, wanted) && !wanted) {
        co_return;
    }
    co_await learnMasks(rank_.thread());
    passing_.clear();
    std::vector<Task<>> setting;
    for (const auto thread : rank_.threads().all()) {
        setting.push_back(setMasks(thread, !wanted));
    }
    for (auto& one : setting) {
        co_await one;
    }
}

Task<> FloatTraps::withdraw() {
    if (!masks_) {
        co_return;
    }
    while (const auto halt = rank_.threads().takeHalt()) {
        co_await takes(*halt);
    }
    for (const auto thread : rank_.threads().all()) {
        co_await setMasks(thread, true);
    }
}

Task<bool> FloatTraps::takes(mi::Halt halt) {
    const bool wasMasked = passing_.erase(halt.thread) > 0;
    if (wasMasked && isWanted()) {
        co_await learnMasks(halt.thread);
        co_await setMasks(halt.thread, false);
    }
    if (!masks_ || wasMasked || halt.signal != "SIGFPE") {
        co_return false;
    }
    const auto facts =
        co_await numberIn(rank_.gdb(), halt.thread, "(unsigned) $fctrl << 8 | $_siginfo.si_code & 255");
    code_ = static_cast<int>(facts & 255U);
    if ((check::maskOfTrap(code_) &
         check::trapsOfDebugger(*masks_, static_cast<std::uint32_t>(facts >> 8U))) == 0) {
        co_return false;
    }
    co_await rank_.gdb().execution.queueSignal(halt.thread, "0");
    co_return true;
}

bool FloatTraps::isSettled(const mi::Halt& halt) {
    const auto shown = shown_.find(halt.thread);
    return !isWanted() || foreign_.contains(halt.at.address) ||
           (shown != shown_.end() && shown->second == halt.at.address);
}

std::optional<FloatFault> FloatTraps::judge(const Inspection& at) {
    const auto& frames = at.stack.unfolded();
    const auto isUsers = [](const Frame& frame) {
        return frame.kind == FrameKind::User || !frame.place.library;
    };
    if (isUsers(frames.front())) {
        const auto operation = operationAt(at);
        return operation ? judgeOperands(at, *operation) : faultOfCode(code_, "An operation");
    }
    const auto caller = std::ranges::find_if_not(frames, isMathematics);
    if (caller == frames.begin()) {
        foreign_.insert(at.stack.points().front().address);
    }
    return caller != frames.begin() && caller != frames.end() && isUsers(*caller)
               ? judgeMathematics(at, static_cast<int>(caller - frames.begin()))
               : std::nullopt;
}

std::optional<FloatFault> FloatTraps::blameMemory(const Inspection& at) {
    const auto operation = possible() ? operationAt(at) : std::nullopt;
    const auto fault = operation ? judgeOperands(at, *operation) : std::nullopt;
    return fault && fault->isOfMemory() ? fault : std::nullopt;
}

// The library raises an exception only where its result is NaN or Inf, but may raise it twice in one call.
std::optional<FloatFault> FloatTraps::judgeMathematics(const Inspection& at, int frame) {
    const auto& points = at.stack.points();
    const auto returnAddress = points.at(static_cast<std::size_t>(frame)).address;
    const auto name = nameOfCalled(at, rank_.inferior(), returnAddress);
    const auto pc = points.front().address;
    if (name.starts_with("fe")) { // such as feraiseexcept
        return std::nullopt;
    }
    const auto subject = name.empty() ? "A mathematical function" : "The call of " + name;
    const auto operation = operationAt(at);
    const auto inner = operation ? judgeOperands(at, *operation) : faultOfCode(code_, subject);
    if (!inner || (operation && operation->what == FloatOperation::Operator::ToInteger) ||
        firstInCall_.try_emplace({returnAddress, static_cast<int>(inner->kind)}, pc).first->second != pc) {
        return std::nullopt;
    }
    using enum check::Kind;
    return !inner->isOfMemory() ? faultOfCode(inner->kind == Nan        ? FPE_FLTINV
                                              : inner->kind == Overflow ? FPE_FLTOVF
                                                                        : FPE_FLTDIV,
                                              subject)
                                : FloatFault{inner->kind, subject + " gets " + inner->operand + '.'};
}

// A pass takes milliseconds, so a thread gets only so many a second.
Task<bool> FloatTraps::pass(mi::ThreadId thread) {
    constexpr double mostSaved = 2000;
    constexpr double perSecond = 50;
    co_await setMasks(thread, true);
    if (const auto state = rank_.runner().state();
        !isWanted() || state != RunState::Running || !rank_.threads().isHalted(thread)) {
        co_return false; // if the rank is stopping, the trap comes again later
    }
    shown_.erase(thread);
    const auto now = std::chrono::steady_clock::now();
    credit_ = std::min(
        mostSaved,
        credit_ + perSecond * std::chrono::duration<double>(now - std::exchange(creditAt_, now)).count());
    auto& pause = passing_[thread];
    if (credit_ >= 1) {
        credit_ -= 1;
        rank_.threads().move({thread}, mi::Move::StepInstruction);
        co_return false;
    }
    pause = std::make_unique<io::Timer>(loop_);
    pause->start(durations::floatTrapsPause, [this, thread] { rank_.threads().interrupt(thread); });
    co_return true;
}

} // namespace rankdbg::agent
