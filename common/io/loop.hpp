// The event loop, its timers and its descriptor watches. A callback never runs after its owner is
// destroyed, and may itself destroy that owner.
#pragma once

#include "io/task.hpp"

#include <chrono>
#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}

namespace rankdbg::io {

using Duration = std::chrono::milliseconds;
using Callback = std::function<void()>;

// Ignores SIGPIPE for the whole process: a closed peer is an ordinary write error.
class Loop {
public:
    Loop();
    ~Loop();
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;

    void runUntil(const std::function<bool()>& done);
    template <class T>
    T run(Task<T> task) {
        runUntil([&] { return task.done(); });
        return task.take();
    }
    void post(Callback callback);
    Task<> sleep(Duration duration);

    // Replaces the signal's earlier handler. SIGCHLD belongs to onChildExit.
    void onSignal(int signal, Callback handler);
    // Reaps the child and gives its wait status.
    void onChildExit(int pid, std::function<void(int status)> handler);

    boost::asio::io_context& context();

private:
    struct State;
    std::unique_ptr<State> state_;
};

class Timer {
public:
    explicit Timer(Loop& loop);
    ~Timer();
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

    // Replaces an earlier start.
    void start(Duration delay, Callback callback);
    void cancel();
    [[nodiscard]] bool active() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

// Tells when a descriptor is ready. It neither owns the descriptor nor changes its flags, so it can
// watch one that is shared with other programs, such as a terminal. Destroy it before closing that.
class Watch {
public:
    enum class For { Reading, Writing };

    Watch(Loop& loop, int fd, For direction);
    ~Watch();
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    // Calls back once, when the descriptor is ready or closed. Replaces an earlier callback.
    void once(Callback callback);
    void cancel();

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace rankdbg::io
