#include "agent/control/call_gate.hpp"

namespace rankdbg::agent {

Task<> CallGate::close() {
    if (closers_++ == 0) {
        for (const auto thread : running_) {
            gdb_.interrupt(thread);
        }
    }
    if (!running_.empty()) {
        co_await awaitingHalts_.emplace_back().task();
    }
}

void CallGate::open() {
    if (--closers_ == 0) {
        for (auto& action : std::exchange(postponed_, {})) {
            whenOpen(std::move(action));
        }
    }
}

void CallGate::threadStarted(mi::ThreadId thread) {
    running_.insert(thread);
    if (!awaitingHalts_.empty()) {
        gdb_.interrupt(thread);
    }
}

void CallGate::threadHaltedOrEnded(mi::ThreadId thread) {
    running_.erase(thread);
    for (const auto& waiter :
         running_.empty() ? std::exchange(awaitingHalts_, {}) : std::vector<Promise<>>()) {
        waiter.resolve();
    }
}

void CallGate::gdbEnded() {
    running_.clear();
    threadHaltedOrEnded({});
}

void CallGate::whenOpen(std::function<void()> action) {
    closers_ == 0 ? action() : postponed_.push_back(std::move(action));
}

std::function<void(const Error&)> CallGate::starting(mi::ThreadId thread,
                                                     std::function<void(const Error&)> refused) {
    running_.insert(thread);
    return [this, thread, refused = std::move(refused)](const Error& error) {
        threadHaltedOrEnded(thread);
        refused(error);
    };
}

void CallGate::move(mi::Context context, mi::Move move, const std::function<void(const Error&)>& refused,
                    std::optional<mi::Address> to) {
    whenOpen([=, this] { gdb_.move(context, move, starting(context.thread, refused), to); });
}

void CallGate::deliver(mi::ThreadId thread, const std::string& signal,
                       const std::function<void(const Error&)>& refused) {
    whenOpen([=, this] { gdb_.deliver(thread, signal, starting(thread, refused)); });
}

void CallGate::interrupt(mi::ThreadId thread) {
    whenOpen([=, this] { gdb_.interrupt(thread); });
}

} // namespace rankdbg::agent
