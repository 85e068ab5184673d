// The guard's end of the socket, and all else that can wake the guard. The guard has one job and waits for
// one command at a time, so it makes blocking calls where the session uses coroutines.
#pragma once

#include "guard/messages.hpp"
#include "io/fd.hpp"

#include <chrono>

namespace rankdbg::launcher {

using Clock = std::chrono::steady_clock;

class SessionLink {
public:
    // Takes over the signals: SIGTERM cancels the job, SIGCHLD ends a wait, and a terminal's are ignored.
    SessionLink();

    // Gives nothing if the session ended before it had sent the whole order.
    std::optional<Order> receiveOrder();
    void send(const Report& report);
    void notify(Severity severity, std::string text);

    // Returns early when the session speaks or ends, a signal comes, or `other` becomes readable.
    void wait(Clock::duration limit, int other = -1);

    [[nodiscard]] bool cancelWanted() const { return lastWord_ == Instruction::Cancel; }
    [[nodiscard]] bool released() const { return lastWord_ == Instruction::Release; }
    [[nodiscard]] bool sessionLives() const { return static_cast<bool>(channel_); }
    // The session asks for a refresh once the job has spoken to it.
    [[nodiscard]] bool jobWasHeard() const { return heard_; }
    // Each of these is true once, however many such requests have come since its last call.
    bool takeRefresh() { return std::exchange(refresh_, false); }
    bool takeCancelRequest() { return std::exchange(cancelRequest_, false); }

private:
    void readChannel();
    void obeyReceived();
    void obey(Instruction instruction);

    io::Fd channel_{channelDescriptor};
    io::Fd signals_;
    std::string received_;
    std::optional<Instruction> lastWord_;
    bool heard_ = false;
    bool refresh_ = false;
    bool cancelRequest_ = false;
};

} // namespace rankdbg::launcher
