// Carries out the editor's requests one at a time, and gives up a console command that is in the way.
#pragma once

#include "dap/context.hpp"

#include <deque>

namespace rankdbg::dap {

class RequestQueue {
public:
    struct Entry {
        std::optional<Ticket> ticket; // absent for a step of the adapter's own
        std::function<Task<Reply>()> run;
        Text typed;          // in the console, where a command may never end
        bool pauses = false; // so it must not wait behind such a command
    };

    RequestQueue(io::Loop& loop, Context& context, std::function<void()> afterEach)
        : loop_(loop), context_(context), afterEach_(std::move(afterEach)) {}

    void add(Entry entry);
    // After the present request's response, and before the requests that wait.
    void runNext(std::function<Task<>()> step);

    // Answers that request with "cancelled" if it still waits.
    void withdraw(Number requestId);
    // Gives up the console command under way. False if there is none.
    bool cancelTyped();
    // The session has finished with one of its requests, and turns to the next.
    void sessionAnswered() { breakOff(); }

    [[nodiscard]] bool busy() const { return working_; }
    [[nodiscard]] bool isRunning(Number requestId) const { return current_ && current_->seq == requestId; }

private:
    Task<> work();
    void breakOff();

    io::Loop& loop_;
    Context& context_;
    std::function<void()> afterEach_;
    std::deque<Entry> queue_;
    bool working_ = false;
    std::optional<Ticket> current_;
    bool typed_ = false;     // the current request is a console command that has not ended
    bool cancelled_ = false; // the editor no longer wants it
    io::Timer progressTimer_{loop_};
};

} // namespace rankdbg::dap
