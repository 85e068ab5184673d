#include "agent/patches/escort.hpp"

#include "base/signal_names.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using HaltCause = mi::Halt::Cause;

// Where a thread may be sent so that it traps at once.
std::optional<mi::Address> shortcutFrom(const PlacedStub& stub, std::size_t offset) {
    for (const auto& zone : stub.zones) {
        if (zone.from <= offset && offset < zone.to) {
            return stub.address + zone.toTrap;
        }
    }
    return std::nullopt;
}

std::string keptSignalOf(mi::ThreadId thread) {
    return fmt::format("$rankdbg_signal_{}", thread.value);
}

} // namespace

void Escort::halted(const mi::Halt& halt, bool expected) {
    if (const auto waiter = awaited_.extract(halt.thread)) {
        waiter.mapped().resolve(halt);
    } else if (expected && stubs_.around(halt.at.address) != nullptr) {
        bringOut(halt);
    } else if (const auto patch = stubs_.inUse.find(halt.at.address);
               expected && halt.signal && patch != stubs_.inUse.end()) {
        auto entered = halt; // or this pass would go untested
        entered.at.address = patch->second->address;
        setPlace(halt.thread, entered.at.address);
        bringOut(entered);
    } else {
        expected ? tell(halt) : onHalt(halt);
    }
}

// A thread always leaves a patched site when it is moved, so one that is interrupted there has come anew.
void Escort::tell(mi::Halt halt) {
    standing_[halt.thread] = halt.at.address;
    if (halt.cause == HaltCause::Request && stubs_.inUse.contains(halt.at.address)) {
        halt.cause = HaltCause::Breakpoint;
    }
    onHalt(std::move(halt));
}

void Escort::close() {
    closed_ = true;
    for (const auto& [thread, waiter] : std::exchange(awaited_, {})) {
        waiter.resolve(std::nullopt);
    }
}

Task<Escort::NextHalt> Escort::run(mi::ThreadId thread, mi::Move move) {
    const Promise<NextHalt> next;
    if (closed_) {
        next.resolve(std::nullopt);
        return next.task();
    }
    awaited_.insert_or_assign(thread, next);
    const auto refused = [this, thread](const Error& /*error*/) {
        if (const auto waiter = awaited_.extract(thread)) {
            waiter.mapped().resolve(std::nullopt);
        }
    };
    execution_.move({thread}, move, refused, {});
    return next.task();
}

Task<Result<std::string>> Escort::evaluate(mi::ThreadId thread, std::string expression) {
    return gdb_.expressions.evaluate({thread}, std::move(expression), mi::Language::C);
}

void Escort::setPlace(mi::ThreadId thread, mi::Address pc) {
    evaluate(thread, fmt::format("(long) ($rip = {:#x})", pc));
}

Task<mi::CodePoint> Escort::putBack(mi::ThreadId thread, mi::Address pc) {
    setPlace(thread, pc);
    const auto frames = co_await gdb_.frames.stack(thread, 1);
    co_return frames && !frames->empty() ? frames->front() : mi::CodePoint{pc};
}

// As opposed to a signal that was sent.
Task<bool> Escort::isFault(mi::Halt halt) {
    if (halt.signal != "SIGSEGV" && halt.signal != "SIGBUS" && halt.signal != "SIGFPE" &&
        halt.signal != "SIGILL") {
        co_return false;
    }
    co_return (co_await evaluate(halt.thread, "(int) ($_siginfo.si_code > 0)")) == "1";
}

Task<> Escort::bringOut(mi::Halt halt) {
    const auto thread = halt.thread;
    std::optional<mi::Halt> held;   // a signal or a watchpoint, which is told once the thread is out
    std::vector<std::string> again; // signals that had to give way to another halt
    while (const auto* stub = stubs_.around(halt.at.address)) {
        const auto offset = halt.at.address - stub->address;
        const auto origin = stub->origins.find(offset);
        const bool displaced = origin != stub->origins.end();
        const bool fault = co_await isFault(halt);
        // Only the program's own accesses count, and a watchpoint's halt comes after the access.
        const bool watched =
            halt.cause == HaltCause::Watchpoint && offset > stub->displaced && offset < stub->trap;
        if (displaced && (fault || watched)) {
            if (fault) {
                onFault(stub->displacement.site());
            }
            halt.at = co_await putBack(thread, origin->second);
            break;
        }
        const bool sent = halt.signal && !fault && !(halt.signal == "SIGTRAP" && offset == stub->afterTrap);
        if (sent && held && held->signal && held->signal != halt.signal) { // only one can be held
            again.push_back(*held->signal);
        }
        if (sent || watched) {
            held = halt;
        }
        if (sent) {
            evaluate(thread, "(void) (" + keptSignalOf(thread) + " = $_siginfo)");
        }
        if (sent || fault) {
            gdb_.execution.queueSignal(thread, "0");
        }
        // With a halt in hand the pass is finished, so that no hit comes on top of it.
        const auto shortcut = held && !fault ? std::nullopt : shortcutFrom(*stub, offset);
        if (shortcut) {
            setPlace(thread, *shortcut);
        }
        const auto next = co_await run(thread, shortcut ? mi::Move::Continue : mi::Move::StepInstruction);
        if (!next) {
            break;
        }
        halt = *next;
    }
    if (held && held->signal &&
        (halt.signal ? held->signal != halt.signal : halt.cause == HaltCause::Breakpoint)) {
        again.push_back(*held->signal);
        held.reset();
    }
    for (const auto& name : closed_ ? std::vector<std::string>() : again) {
        ::kill(pid_, signalNumber(name).value_or(0));
    }
    if (held && !halt.signal) {
        held->at = halt.at;
        halt = *held;
        if (halt.signal) {
            evaluate(thread, "(void) ($_siginfo = " + keptSignalOf(thread) + ')');
            gdb_.execution.queueSignal(thread, *halt.signal);
        }
    }
    halt.cause =
        halt.cause == HaltCause::StepEnd ? HaltCause::Request : halt.cause; // it is not the user's step
    tell(halt);
}

Task<bool> Escort::runService(mi::ThreadId thread, mi::Address entry, mi::Address end) {
    setPlace(thread, entry);
    for (auto move = mi::Move::Continue;;) {
        const auto halt = co_await run(thread, move);
        const bool atEnd = halt && halt->at.address == end;
        if (!halt || (move == mi::Move::StepInstruction && !atEnd)) {
            co_return halt.has_value();
        }
        if (const bool fault = co_await isFault(*halt); fault) {
            co_return false;
        }
        // The user's breakpoints do not count here. A step would end in a signal's handler, so that gets the
        // trap once more.
        move = atEnd && halt->signal.value_or("SIGTRAP") == "SIGTRAP" ? mi::Move::StepInstruction
                                                                      : mi::Move::Continue;
        if (atEnd && move == mi::Move::Continue) {
            setPlace(thread, end - 1);
        }
    }
}

std::optional<mi::Address> Escort::skipTests(mi::ThreadId thread) {
    const auto standing = standing_.extract(thread);
    const auto patch = standing ? stubs_.inUse.find(standing.mapped()) : stubs_.inUse.end();
    if (patch == stubs_.inUse.end()) {
        return std::nullopt;
    }
    const auto behind = patch->second->address + patch->second->displaced;
    setPlace(thread, behind);
    return behind;
}

// GDB cannot plan a step from inside a stub. So the thread only leaves the stub, and the step is planned
// again.
void Escort::move(mi::Context context, mi::Move move, const std::function<void(const Error&)>& refused,
                  std::optional<mi::Address> to) {
    if (const auto behind = skipTests(context.thread); behind && move != mi::Move::Continue) {
        bringOut({.thread = context.thread, .at = {*behind}});
    } else {
        execution_.move(context, move, refused, to);
    }
}

void Escort::deliver(mi::ThreadId thread, const std::string& signal,
                     const std::function<void(const Error&)>& refused) {
    skipTests(thread);
    execution_.deliver(thread, signal, refused);
}

} // namespace rankdbg::agent
