#include "session/control/waiter.hpp"

namespace rankdbg::session {

WaitLimit WaitLimit::within(std::optional<io::Duration> time) const {
    if (!time) {
        return *this;
    }
    const auto end = Clock::now() + *time;
    return {cancellation, std::min(deadline.value_or(end), end)};
}

void Waiter::notify() {
    for (const auto& sleeper : std::exchange(sleepers_, {})) {
        loop_.post([sleeper] { sleeper.resolve(); });
    }
}

void Waiter::cancel(const Cancellation& cancellation) {
    *cancellation.cancelled_ = true;
    notify();
}

void Waiter::renewBackground() {
    if (background_.cancelled()) {
        background_ = {};
    }
}

Task<> Waiter::until(std::function<bool()> condition) {
    while (!condition()) {
        co_await sleepers_.emplace_back().task();
    }
}

Task<WaitEnd> Waiter::until(std::function<bool()> condition, WaitLimit limit) {
    io::Timer timer(loop_);
    if (limit.deadline) {
        timer.start(std::chrono::ceil<io::Duration>(*limit.deadline - Clock::now()), [this] { notify(); });
    }
    while (!condition()) {
        if (limit.cancellation.cancelled()) {
            co_return WaitEnd::Cancelled;
        }
        if (limit.deadline && !timer.active()) {
            co_return WaitEnd::TimedOut;
        }
        co_await sleepers_.emplace_back().task();
    }
    co_return WaitEnd::Done;
}

} // namespace rankdbg::session
