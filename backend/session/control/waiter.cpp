#include "session/control/waiter.hpp"

namespace rankdbg::session {

void Waiter::notify() {
    for (const auto& sleeper : std::exchange(sleepers_, {})) {
        loop_.post([sleeper] { sleeper.resolve(); });
    }
}

void Waiter::setAbandoned(bool abandoned) {
    abandoned_ = abandoned;
    notify();
}

Task<WaitEnd> Waiter::until(std::function<bool()> condition, std::optional<io::Duration> limit) {
    io::Timer timer(loop_);
    if (limit) {
        timer.start(*limit, [this] { notify(); });
    }
    while (!condition()) {
        if (limit && !timer.active()) {
            co_return WaitEnd::TimedOut;
        }
        co_await sleepers_.emplace_back().task();
    }
    co_return WaitEnd::Done;
}

Task<WaitEnd> Waiter::untilOrAbandoned(std::function<bool()> condition, std::optional<io::Duration> limit) {
    const auto end = co_await until([&] { return abandoned_ || condition(); }, limit);
    co_return end == WaitEnd::Done && !condition() ? WaitEnd::Abandoned : end;
}

} // namespace rankdbg::session
