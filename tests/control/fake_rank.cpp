#include "control/fake_rank.hpp"

namespace rankdbg::test {
namespace {

using Cause = mi::Halt::Cause;

constexpr mi::Address whereConditionHolds = 1;

bool runFirst(std::deque<std::function<void()>>& queue) {
    if (queue.empty()) {
        return false;
    }
    const auto first = std::move(queue.front());
    queue.pop_front();
    first();
    return true;
}

} // namespace

class FakeRank::Plan final : public agent::StepPlan {
public:
    Plan(FakeRank& rank, int moves) : rank_(rank), moves_(moves) {}

    Task<Next> advance(std::optional<mi::Halt> halt) override {
        co_await rank_.answered();
        if (halt && halt->cause == Cause::StepEnd && --moves_ == 0) {
            co_return Stop{.reason = StopReason::Step};
        }
        co_return agent::StepMove{mi::Move::Next};
    }

private:
    FakeRank& rank_;
    int moves_;
};

FakeRank::FakeRank(int threads) {
    while (lastThread_ < threads) {
        threads_[++lastThread_].running = true;
        known.started({lastThread_});
        halt(lastThread_, Cause::Request);
    }
    drain();
    known.dropRoutineHalts();
    runner.report({.reason = StopReason::Start});
    drain();
    stops.clear();
}

bool FakeRank::resume() {
    return runner.resume({.onEnd = [this] { ++runsEnded; }});
}

bool FakeRank::step(int thread, int moves, io::Duration alone) {
    return runner.resume({std::make_shared<Plan>(*this, moves), {thread}, alone, [this] { ++runsEnded; }});
}

void FakeRank::halt(int thread, Cause cause, bool conditionHolds) {
    if (runs(thread)) {
        threads_[thread] = {.unclassifiedHit = cause == Cause::Breakpoint};
        const mi::Halt halt{cause, {thread}, {conditionHolds ? whereConditionHolds : 0}};
        events_.emplace_back([this, halt] { known.halted(halt); });
    }
}

void FakeRank::hit(int thread, bool conditionHolds) {
    halt(thread, Cause::Breakpoint, conditionHolds);
}

void FakeRank::finishMove(int thread) {
    if (runs(thread) && threads_[thread].stepping) {
        halt(thread, Cause::StepEnd);
    }
}

void FakeRank::spawn(int parent) {
    if (runs(parent)) {
        threads_[++lastThread_].running = true;
        events_.emplace_back([this, born = lastThread_] {
            if (!known.closed()) {
                known.started({born});
            }
        });
    }
}

void FakeRank::endThread(int thread) {
    if (runs(thread) && threads_.size() > 1) {
        threads_.erase(thread);
        events_.emplace_back([this, thread] { known.ended({thread}); });
    }
}

void FakeRank::exit() {
    if (!running().empty()) {
        for (const auto& [thread, state] : std::exchange(threads_, {})) {
            events_.emplace_back([this, ended = thread] { known.ended({ended}); });
        }
        events_.emplace_back([this] { runner.end(agent::RunState::Exited); });
    }
}

void FakeRank::runByGdb(int thread) {
    threads_.at(thread) = {.running = true, .stepping = true};
    events_.emplace_back([this, thread] { runner.threadResumed({thread}); });
}

void FakeRank::move(mi::Context context, mi::Move move, const std::function<void(const Error&)>& refused,
                    std::optional<mi::Address> /*to*/) {
    commands_.emplace_back([this, thread = context.thread.value, move, refused] {
        if (refusal || !threads_.contains(thread)) {
            events_.emplace_back([refused, why = refusal.value_or("no such thread")] { refused({why}); });
            return;
        }
        if (runs(thread) || threads_[thread].unclassifiedHit) {
            faults.emplace_back(runs(thread) ? "moved a thread that runs" : "passed over a hit");
        }
        threads_[thread] = {.running = true, .stepping = move != mi::Move::Continue};
        events_.emplace_back([this, thread] { runner.threadResumed({thread}); });
    });
}

void FakeRank::interrupt(mi::ThreadId thread) {
    commands_.emplace_back([this, thread] { halt(thread.value, Cause::Request); });
}

Task<> FakeRank::answered() {
    const Promise<> answer;
    // GDB answers in order, so after the commands and events that came before the question.
    commands_.emplace_back([this, answer] {
        events_.emplace_back([this, answer] { answers_.emplace_back([answer] { answer.resolve(); }); });
    });
    return answer.task();
}

Task<std::optional<Stop>> FakeRank::classify(mi::Halt halt) {
    if (halt.cause != Cause::Breakpoint) {
        co_return std::nullopt;
    }
    if (threads_.contains(halt.thread.value) &&
        !std::exchange(threads_[halt.thread.value].unclassifiedHit, false)) {
        faults.emplace_back("classified a hit twice");
    }
    co_await answered();
    co_return halt.at.address == whereConditionHolds
        ? std::optional(Stop{.reason = StopReason::Breakpoint, .breakpoint = BreakpointId{halt.thread.value}})
        : std::nullopt;
}

Task<Stop> FakeRank::locate(Stop stop) {
    co_await answered();
    co_return stop;
}

void FakeRank::stopped(Stop stop) {
    if (!running().empty()) {
        faults.emplace_back("reported a stop while a thread ran");
    }
    stops.push_back(std::move(stop));
}

bool FakeRank::takeCommand() {
    return runFirst(commands_);
}

bool FakeRank::deliverEvent() {
    return runFirst(events_);
}

bool FakeRank::answerQuestion() {
    return runFirst(answers_);
}

void FakeRank::runTimers() {
    loop.run(loop.sleep({}));
}

void FakeRank::drain() {
    while (takeCommand() || deliverEvent() || answerQuestion()) {
    }
}

std::vector<int> FakeRank::threads() const {
    std::vector<int> all;
    all.reserve(threads_.size());
    for (const auto& [thread, state] : threads_) {
        all.push_back(thread);
    }
    return all;
}

std::vector<int> FakeRank::running() const {
    auto all = threads();
    std::erase_if(all, [this](int thread) { return !runs(thread); });
    return all;
}

} // namespace rankdbg::test
