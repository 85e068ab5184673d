#include "dap/request_queue.hpp"

#include "base/durations.hpp"

namespace rankdbg::dap {
namespace {

Task<Reply> withoutReply(Task<> step) {
    co_await step;
    co_return body::None();
}

} // namespace

void RequestQueue::add(Entry entry) {
    if (queue_.emplace_back(std::move(entry)).pauses) {
        breakOff();
    }
    if (!std::exchange(working_, true)) {
        work();
    }
}

void RequestQueue::runNext(std::function<Task<>()> step) {
    queue_.push_front({std::nullopt, [step = std::move(step)] { return withoutReply(step()); }});
    if (!std::exchange(working_, true)) {
        loop_.post([this] { work(); });
    }
}

Task<> RequestQueue::work() {
    auto& editor = context_.editor;
    while (!queue_.empty()) {
        const auto next = std::move(queue_.front());
        queue_.pop_front();
        current_ = next.ticket;
        auto running = next.run();
        typed_ = next.typed && !running.done();
        if (typed_) {
            progressTimer_.start(durations::showProgress, [&editor, title = "Waiting for " + *next.typed] {
                editor.beginProgress(title);
            });
            breakOff(); // a pause may already wait
        }
        const auto reply = co_await running;
        if (std::exchange(typed_, false)) {
            progressTimer_.cancel();
            editor.endProgress();
        }
        if (const auto ticket = std::exchange(current_, std::nullopt)) {
            editor.respond(*ticket, std::exchange(cancelled_, false) && !reply ? fail("cancelled") : reply);
        }
        afterEach_();
    }
    working_ = false;
}

void RequestQueue::withdraw(Number requestId) {
    const auto waiting = std::ranges::find_if(
        queue_, [&](const Entry& entry) { return entry.ticket && entry.ticket->seq == requestId; });
    if (waiting != queue_.end()) {
        context_.editor.respond(*waiting->ticket, fail("cancelled"));
        queue_.erase(waiting);
    }
}

bool RequestQueue::cancelTyped() {
    if (typed_) {
        cancelled_ = true;
        breakOff();
    }
    return typed_;
}

// As Ctrl-C at the prompt. The session gives up only the request that it has reached, which may be one before
// the one that hangs. So this is done again at each of its results, until the way is free.
void RequestQueue::breakOff() {
    const bool wanted = cancelled_ || std::ranges::any_of(queue_, &Entry::pauses);
    if (wanted && (typed_ || context_.scriptsUnderWay > 0)) {
        const RankSet none; // it pauses no rank
        context_.session.ask(command::Interrupt{.background = true, .abandon = true}, none);
    }
}

} // namespace rankdbg::dap
