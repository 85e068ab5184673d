#include "io/loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <poll.h>
#include <sys/wait.h>

namespace rankdbg::io {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

struct Loop::State {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
    asio::signal_set signals{context};
    std::map<int, Callback> signalHandlers;
    std::map<int, std::function<void(int)>> children;

    void awaitSignal() {
        signals.async_wait([this](ErrorCode error, int signal) {
            if (!error) {
                awaitSignal();
                const Callback handler = signalHandlers.at(signal);
                handler();
            }
        });
    }

    // Only our own children by pid: other code in the process may wait for others.
    void reap() {
        for (auto child = children.begin(); child != children.end();) {
            int status = 0;
            if (::waitpid(child->first, &status, WNOHANG) == child->first) {
                asio::post(context, [handler = std::move(child->second), status] { handler(status); });
                child = children.erase(child);
            } else {
                ++child;
            }
        }
    }
};

Loop::Loop() : state_(std::make_unique<State>()) {
    (void)std::signal(SIGPIPE, SIG_IGN);
    onSignal(SIGCHLD, [this] { state_->reap(); });
    state_->awaitSignal();
}

Loop::~Loop() = default;

void Loop::runUntil(const std::function<bool()>& done) {
    while (!done()) {
        state_->context.run_one();
    }
}

void Loop::post(Callback callback) {
    asio::post(state_->context, std::move(callback));
}

Task<> Loop::sleep(Duration duration) {
    const Promise<> over;
    auto timer = std::make_shared<asio::steady_timer>(state_->context, duration);
    timer->async_wait([timer, over](ErrorCode) { over.resolve(); });
    return over.task();
}

void Loop::onSignal(int signal, Callback handler) {
    state_->signalHandlers[signal] = std::move(handler);
    state_->signals.add(signal);
    // Asio installs its handler without SA_RESTART, which would fail blocking writes with EINTR.
    struct sigaction action {};
    ::sigaction(signal, nullptr, &action);
    action.sa_flags |= SA_RESTART;
    ::sigaction(signal, &action, nullptr);
}

void Loop::onChildExit(int pid, std::function<void(int)> handler) {
    state_->children[pid] = std::move(handler);
    state_->reap();
}

asio::io_context& Loop::context() {
    return state_->context;
}

struct Timer::State {
    explicit State(asio::io_context& context) : timer(context) {}
    asio::steady_timer timer;
    Callback callback;
    unsigned generation = 0; // Asio cannot recall an expiry that it has already queued
};

Timer::Timer(Loop& loop) : state_(std::make_shared<State>(loop.context())) {}

Timer::~Timer() {
    state_->callback = nullptr;
}

void Timer::start(Duration delay, Callback callback) {
    state_->callback = std::move(callback);
    state_->timer.expires_after(delay);
    state_->timer.async_wait([weak = std::weak_ptr(state_), generation = ++state_->generation](ErrorCode) {
        if (const auto state = weak.lock(); state && state->generation == generation && state->callback) {
            std::exchange(state->callback, nullptr)();
        }
    });
}

void Timer::cancel() {
    state_->callback = nullptr;
    state_->timer.cancel();
}

bool Timer::active() const {
    return static_cast<bool>(state_->callback);
}

struct Watch::State {
    State(asio::io_context& context, For direction) : descriptor(context), direction(direction) {}
    asio::posix::stream_descriptor descriptor;
    For direction;
    Callback callback;
    bool waiting = false;

    [[nodiscard]] bool ready() {
        pollfd probe{descriptor.native_handle(),
                     static_cast<short>(direction == For::Reading ? POLLIN : POLLOUT), 0};
        return ::poll(&probe, 1, 0) != 0;
    }

    static void wait(const std::shared_ptr<State>& state) {
        state->waiting = true;
        const auto wake = [weak = std::weak_ptr(state)](ErrorCode = {}) {
            const auto self = weak.lock();
            if (!self) {
                return;
            }
            self->waiting = false;
            if (self->callback && self->ready()) {
                std::exchange(self->callback, nullptr)();
            } else if (self->callback) {
                wait(self);
            }
        };
        // Asio's epoll is edge-triggered and refuses regular files, so look first.
        if (state->ready()) {
            asio::post(state->descriptor.get_executor(), wake);
            return;
        }
        // Asio sets O_NONBLOCK at its first wait, which would reach every holder of the descriptor.
        const int fd = state->descriptor.native_handle();
        const int flags = ::fcntl(fd, F_GETFL);
        using Base = asio::posix::descriptor_base;
        state->descriptor.async_wait(state->direction == For::Reading ? Base::wait_read : Base::wait_write,
                                     wake);
        if ((flags & O_NONBLOCK) == 0) {
            ::fcntl(fd, F_SETFL, flags);
        }
    }
};

Watch::Watch(Loop& loop, int fd, For direction) : state_(std::make_shared<State>(loop.context(), direction)) {
    // A copy, because epoll takes each descriptor once and a socket may have two watches.
    state_->descriptor.assign(::fcntl(fd, F_DUPFD_CLOEXEC, 3));
}

Watch::~Watch() {
    state_->callback = nullptr;
    // Asio's close() would clear O_NONBLOCK or leave the copy in the epoll set; release() does neither.
    ::close(state_->descriptor.release());
}

void Watch::once(Callback callback) {
    state_->callback = std::move(callback);
    if (!state_->waiting) {
        State::wait(state_);
    }
}

void Watch::cancel() {
    state_->callback = nullptr;
}

} // namespace rankdbg::io
