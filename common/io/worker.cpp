#include "io/worker.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace rankdbg::io {

struct Worker::State {
    boost::asio::thread_pool thread{1};
};

Worker::Worker(Loop& loop) : loop_(loop) {}

Worker::~Worker() {
    if (state_) {
        state_->thread.stop();
        state_->thread.join();
    }
}

void Worker::start(Callback work, Callback then) {
    state_ = state_ ? state_ : std::make_shared<State>();
    boost::asio::post(state_->thread, [&loop = loop_, alive = std::weak_ptr(state_), work = std::move(work),
                                       then = std::move(then)]() mutable {
        work();
        loop.post([alive, then = std::move(then)] {
            if (!alive.expired()) {
                then();
            }
        });
    });
}

} // namespace rankdbg::io
