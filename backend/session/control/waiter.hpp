// Lets commands wait for a condition. Whoever changes something calls notify().
#pragma once

#include "io/loop.hpp"

#include <vector>

namespace rankdbg::session {

using Clock = std::chrono::steady_clock;

// Copies share one state. Waiter::cancel sets it.
class Cancellation {
public:
    [[nodiscard]] bool cancelled() const { return *cancelled_; }

private:
    friend class Waiter;
    std::shared_ptr<bool> cancelled_ = std::make_shared<bool>(false);
};

// What ends a wait before its condition holds.
struct WaitLimit {
    Cancellation cancellation;
    std::optional<Clock::time_point> deadline;

    // One that nothing cancels.
    static WaitLimit after(io::Duration time) { return WaitLimit().within(time); }
    // The same, but it ends that long from now at the latest.
    [[nodiscard]] WaitLimit within(std::optional<io::Duration> time) const;
    [[nodiscard]] WaitLimit withoutDeadline() const { return {cancellation}; }
};

enum class WaitEnd { Done, TimedOut, Cancelled };

class Waiter {
public:
    explicit Waiter(io::Loop& loop) : loop_(loop) {}

    // Waiters wake later from the loop, so that they never see a change half made.
    void notify();
    void cancel(const Cancellation& cancellation);

    Task<> until(std::function<bool()> condition);
    Task<WaitEnd> until(std::function<bool()> condition, WaitLimit limit);

    // For what the session does by itself, such as reading the watches after a stop. A request may be waiting
    // behind that work, so Ctrl-C cancels both.
    [[nodiscard]] WaitLimit background() const { return {background_}; }
    void cancelBackground() { cancel(background_); }
    void renewBackground();

private:
    io::Loop& loop_;
    std::vector<Promise<>> sleepers_;
    Cancellation background_;
};

} // namespace rankdbg::session
