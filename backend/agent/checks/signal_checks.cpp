#include "agent/checks/signal_checks.hpp"

#include "agent/checks/stack_overflow.hpp"
#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

Task<std::optional<Stop>> SignalChecks::classifyException(mi::Halt halt, HaltClassifier& catchpoints) {
    const std::function<std::optional<event::Finding>(const Inspection&)> work =
        [this](const Inspection& at) {
            const auto fault = floatTraps_.judge(at);
            return fault ? std::optional(findings_.placed(
                               {.kind = check::nameOfKind(fault->kind), .text = fault->text}, at.stack))
                         : std::nullopt;
        };
    std::optional<event::Finding> finding;
    if (!floatTraps_.isSettled(halt)) {
        finding = co_await findings_.inspect(halt.thread, work);
    }
    std::optional<Stop> stop;
    if (finding && !findings_.isSuppressed(*finding)) {
        stop = co_await catchpoints.classifyException(halt);
    }
    if (stop && finding) {
        finding->text += stop->note ? ' ' + *stop->note : "";
        findings_.report(*finding);
        floatTraps_.noteShown(halt);
        co_return Stop{.reason = StopReason::Check, .breakpoint = stop->breakpoint, .cause = finding->kind};
    }
    if (co_await floatTraps_.pass(halt.thread)) {
        findings_.noteLimit(
            "After 2,000 exceptions that it has passed over, `catch nan` pauses now and then on their "
            "thread, and may miss one.");
    }
    co_return std::nullopt;
}

Task<std::uint64_t> SignalChecks::faultAddress(mi::ThreadId thread) {
    const mi::Context innermost{thread};
    const auto text = co_await rank_.gdb().expressions.evaluate(
        innermost, "$_siginfo.si_code > 0 ? (unsigned long) $_siginfo._sifields._sigfault.si_addr : 0",
        mi::Language::C);
    co_return std::strtoull(text.value_or("").c_str(), nullptr, 0);
}

Task<bool> SignalChecks::claimsFault(mi::Halt halt) {
    // The kernel has dropped the handler if the thread blocks the signal.
    if (halt.signal != "SIGSEGV" || !rank_.libraries().hasChecks() || !isCaught(rank_.pid(), SIGSEGV)) {
        co_return false;
    }
    const auto address = co_await faultAddress(halt.thread);
    const std::function<bool()> work = [&] {
        return heap_.claimsFault(*findings_.memory(halt.thread), address);
    };
    co_return (co_await onFiber(work)).value_or(false);
}

Task<Stop> SignalChecks::explainFault(mi::Halt halt, Stop stop) {
    constexpr std::uint64_t firstPageEnd = 4096;
    const auto address = co_await faultAddress(halt.thread);
    if (halt.signal == "SIGFPE" || heap::isInRegions(address)) {
        const std::function<std::optional<std::string>(const Inspection&)> blame =
            [&](const Inspection& at) -> std::optional<std::string> {
            if (halt.signal == "SIGSEGV") {
                return "Its address: " + heap_.describeBlock(*at.memory, address);
            }
            const auto fault = FloatTraps::blameMemory(at);
            return fault ? std::optional(fault->text) : std::nullopt;
        };
        const auto text = co_await findings_.inspect(halt.thread, blame);
        stop.note = text && stop.note ? *stop.note + ' ' + *text : text ? text : stop.note;
        co_return stop;
    }
    const std::function<std::optional<event::Finding>(const Inspection&)> work = [&](const Inspection& at) {
        const auto text = explainStackOverflow(at, address, rank_.pid(), shellStack_);
        return text ? std::optional(findings_.placed(
                          {.kind = check::nameOfKind(check::Kind::StackOverflow), .text = *text}, at.stack))
                    : std::nullopt;
    };
    if (address < firstPageEnd) {
        co_return stop;
    }
    if (const auto finding = co_await findings_.inspect(halt.thread, work)) {
        findings_.report(*finding);
        stop.note = "The stack has overflowed.";
    }
    co_return stop;
}

} // namespace rankdbg::agent
