// A RankRunner with a stand-in for GDB and the process. Nothing happens by itself: a test chooses when GDB
// takes its next command, when its next event arrives, and when the runner's next question is answered.
#pragma once

#include "agent/control/rank_runner.hpp"

namespace rankdbg::test {

class FakeRank : mi::Execution, agent::RankRunner::Delegate {
public:
    // The rank has stopped for the first time, with the threads 1 to `threads`.
    explicit FakeRank(int threads);

    // The user. A step takes that many moves, and the other threads wait for `alone`.
    bool resume();
    bool step(int thread, int moves, io::Duration alone);

    // The process. Each does nothing unless the thread runs.
    void hit(int thread, bool conditionHolds);
    void finishMove(int thread);
    void spawn(int parent);
    void endThread(int thread);
    void exit();
    // One of GDB's own commands sets a halted thread going.
    void runByGdb(int thread);

    // Each is false if there is nothing of its kind to do.
    bool takeCommand();
    bool deliverEvent();
    bool answerQuestion();
    void runTimers();
    // Until none of the three is left.
    void drain();

    [[nodiscard]] std::vector<int> threads() const;
    [[nodiscard]] std::vector<int> running() const;

    io::Loop loop;
    agent::Threads known{*this};
    agent::RankRunner runner{loop, known, *this};
    std::optional<std::string> refusal; // GDB's answer to every move
    std::vector<Stop> stops;            // after the first
    int runsEnded = 0;
    std::vector<std::string> faults; // the rules that the runner has broken

private:
    class Plan;
    struct Thread {
        bool running = false;
        bool stepping = false;
        bool unclassifiedHit = false;
    };

    void move(mi::Context context, mi::Move move, const std::function<void(const Error&)>& refused,
              std::optional<mi::Address> to) override;
    void deliver(mi::ThreadId thread, const std::string& /*signal*/,
                 const std::function<void(const Error&)>& refused) override {
        move({thread}, mi::Move::Continue, refused, {});
    }
    void interrupt(mi::ThreadId thread) override;
    Task<std::optional<Stop>> classify(mi::Halt halt) override;
    void threadsMove() override {}
    Task<Stop> locate(Stop stop) override;
    void stopped(Stop stop) override;

    [[nodiscard]] bool runs(int thread) const {
        return threads_.contains(thread) && threads_.at(thread).running;
    }
    void halt(int thread, mi::Halt::Cause cause, bool conditionHolds = false);
    Task<> answered();

    std::map<int, Thread> threads_;
    int lastThread_ = 0;
    std::deque<std::function<void()>> commands_;
    std::deque<std::function<void()>> events_;
    std::deque<std::function<void()>> answers_;
};

} // namespace rankdbg::test
