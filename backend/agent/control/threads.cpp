#include "agent/control/threads.hpp"
#include <algorithm>

namespace rankdbg::agent {

void Threads::started(mi::ThreadId thread) {
    running_[thread] = true;
    if (halting_) {
        execution_.interrupt(thread); // it was born after the last interrupt
    }
}

void Threads::ended(mi::ThreadId thread) {
    running_.erase(thread);
    haltedAt_.erase(thread);
    std::erase_if(halts_, [&](const mi::Halt& halt) { return halt.thread == thread; });
    wake();
}

bool Threads::halted(const mi::Halt& halt) {
    const auto found = running_.find(halt.thread);
    if (found == running_.end() || !std::exchange(found->second, false)) {
        return false;
    }
    haltedAt_[halt.thread] = halt.at.address;
    halts_.push_back(halt);
    wake();
    return true;
}

bool Threads::hasMoved(const mi::Halt& halt) const {
    const auto last = haltedAt_.find(halt.thread);
    return last == haltedAt_.end() || last->second != halt.at.address;
}

void Threads::close() {
    closed_ = true;
    running_.clear();
    halts_.clear();
    wake();
}

std::vector<mi::ThreadId> Threads::all() const {
    std::vector<mi::ThreadId> threads;
    threads.reserve(running_.size());
    for (const auto& [thread, running] : running_) {
        threads.push_back(thread);
    }
    return threads;
}

std::optional<mi::Halt> Threads::takeHalt(std::optional<mi::ThreadId> only) {
    const auto found =
        std::ranges::find_if(halts_, [&](const mi::Halt& halt) { return !only || halt.thread == *only; });
    if (found == halts_.end()) {
        return std::nullopt;
    }
    auto halt = std::move(*found);
    halts_.erase(found);
    return halt;
}

void Threads::dropRoutineHalts() {
    std::erase_if(halts_, [](const mi::Halt& halt) {
        return halt.cause != mi::Halt::Cause::Breakpoint && halt.cause != mi::Halt::Cause::Signal &&
               halt.cause != mi::Halt::Cause::Watchpoint;
    });
    refusal_.reset();
}

void Threads::move(mi::Context context, mi::Move move, std::optional<mi::Address> to) {
    running_[context.thread] = true;
    const auto refused = [this, thread = context.thread](const Error& error) {
        if (has(thread)) { // otherwise it ended first, which is no fault
            running_[thread] = false;
            // GDB moves no thread while a new breakpoint cannot be written into a process that is ending.
            // That passes with the news of its exit, so the thread is only halted, and will be moved again.
            if (!anyProcessIsEnding()) {
                refusal_ = error;
            }
            wake();
        }
    };
    if (const auto signal = toDeliver_.extract(context.thread)) {
        execution_.deliver(context.thread, signal.mapped(), refused);
        if (move != mi::Move::Continue) { // the step goes on from that halt
            execution_.interrupt(context.thread);
        }
    } else {
        execution_.move(context, move, refused, to);
    }
}

// One by one: a command for the whole process could also catch a thread that has just halted.
void Threads::continueHalted() {
    for (const auto& [thread, running] : std::map(running_)) {
        if (!running) {
            move({thread}, mi::Move::Continue);
        }
    }
}

bool Threads::allHalted() const {
    // With no threads left, the news of the exit is on its way.
    return !running_.empty() &&
           std::ranges::none_of(running_, [](const auto& entry) { return entry.second; });
}

Task<> Threads::haltAll(bool interrupt) {
    halting_ = interrupt;
    for (const auto& [thread, running] : running_) {
        if (interrupt && running) {
            execution_.interrupt(thread);
        }
    }
    while (!closed_ && !allHalted()) {
        co_await changed();
    }
    halting_ = false;
}

Task<> Threads::halt(std::vector<mi::ThreadId> some) {
    const auto runs = [this](mi::ThreadId thread) { return has(thread) && !isHalted(thread); };
    for (const auto thread : some) {
        if (runs(thread)) {
            execution_.interrupt(thread);
        }
    }
    while (std::ranges::any_of(some, runs)) {
        co_await changed();
    }
}

Task<> Threads::changed() {
    return waiter_.emplace().task();
}

void Threads::wake() {
    if (const auto waiter = std::exchange(waiter_, std::nullopt)) {
        waiter->resolve();
    }
}

} // namespace rankdbg::agent
