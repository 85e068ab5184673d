// Follows a job's time limit, and warns before it runs out.
#pragma once

#include "io/loop.hpp"
#include "session/options.hpp"

namespace rankdbg::session {

class TimeLeft {
public:
    TimeLeft(io::Loop& loop, Emit emit) : emit_(std::move(emit)), warning_(loop) {}

    void follow(const event::Job& job);
    // "0:29:41", if the job runs and has a limit.
    [[nodiscard]] std::optional<std::string> text() const;
    [[nodiscard]] bool isUp() const;

private:
    void scheduleWarning();

    Emit emit_;
    io::Timer warning_;
    std::optional<std::chrono::system_clock::time_point> deadline_;
    bool endedAtLimit_ = false;
};

} // namespace rankdbg::session
