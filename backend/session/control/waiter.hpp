// Lets commands wait for a condition. Whoever changes something calls notify().
#pragma once

#include "io/loop.hpp"

#include <vector>

namespace rankdbg::session {

enum class WaitEnd { Done, TimedOut, Abandoned };

class Waiter {
public:
    explicit Waiter(io::Loop& loop) : loop_(loop) {}

    // Waiters wake later from the loop, so that they never see a change half made.
    void notify();
    // Ends every wait that may be abandoned, and later ones too until reset.
    void setAbandoned(bool abandoned);
    [[nodiscard]] bool abandoned() const { return abandoned_; }

    Task<WaitEnd> until(std::function<bool()> condition, std::optional<io::Duration> limit = {});
    Task<WaitEnd> untilOrAbandoned(std::function<bool()> condition, std::optional<io::Duration> limit = {});

private:
    io::Loop& loop_;
    std::vector<Promise<>> sleepers_;
    bool abandoned_ = false;
};

} // namespace rankdbg::session
