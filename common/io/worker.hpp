// A thread for work that would hold up the event loop, such as reading thousands of files.
#pragma once

#include "io/loop.hpp"

namespace rankdbg::io {

class Worker {
public:
    explicit Worker(Loop& loop);
    // Waits for the work under way.
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    // Works run one after another. The task ends on the loop's thread.
    template <class T>
    Task<T> run(std::function<T()> work) {
        const Promise<T> promise;
        const auto outcome = std::make_shared<std::optional<T>>();
        start([outcome, work = std::move(work)] { *outcome = work(); },
              [outcome, promise] { promise.resolve(std::move(outcome->value())); });
        return promise.task();
    }

private:
    struct State;

    void start(Callback work, Callback then);

    Loop& loop_;
    std::shared_ptr<State> state_; // made at the first work, so that most sessions keep one thread
};

} // namespace rankdbg::io
