// The job from submission to its end: its guard, its contact file, and each start of the launch line.
#pragma once

#include "guard/guard.hpp"
#include "session/launch/job_notes.hpp"
#include "session/launch/launch_line.hpp"
#include "session/launch/time_left.hpp"
#include "session/nodes/node_links.hpp"

namespace rankdbg::session {

// All but the job's command. Its first private file is where the contact file belongs.
Result<launcher::JobPlan> planJob(const Options& options, const LaunchLine& line);

class Job {
public:
    // `onOver` hears that the program cannot start or run any more, and why.
    Job(io::Loop& loop, const Options& options, NodeLinks& nodes, Emit emit,
        std::function<void(const std::string& why)> onOver)
        : loop_(loop), options_(options), nodes_(nodes), emit_(std::move(emit)), onOver_(std::move(onOver)),
          timeLeft_(loop, emit_), lastChance_(loop) {}

    Result<> submit();
    // Has the supervisor end the last run, if any, and start the launch line.
    void launch();
    void supervisorLost();
    // Ends the job, or with `detach` leaves it to the user. False if it may still be there.
    Task<bool> end(Waiter& waiter, bool detach);

    [[nodiscard]] const LaunchLine& line() const { return line_; }
    [[nodiscard]] const JobNotes& notes() const { return notes_; }
    [[nodiscard]] bool over() const { return over_; }
    [[nodiscard]] bool scheduled() const { return options_.scheduler.has_value(); }
    [[nodiscard]] bool reachedLimit() const { return scheduled() && timeLeft_.isUp(); }
    // "Job 12 (slurm)", with the time left if it has a limit.
    [[nodiscard]] std::optional<std::string> summary() const;

private:
    Result<launcher::JobPlan> prepare();
    Result<std::string> preloadPath(launcher::JobPlan& plan, const std::string& folder,
                                    std::string_view name);
    void warnOf(const Result<>& result) const;
    void changed(const event::Job& job);
    [[nodiscard]] std::string endOfOutput() const;

    io::Loop& loop_;
    const Options& options_;
    NodeLinks& nodes_;
    Emit emit_;
    std::function<void(const std::string&)> onOver_;
    LaunchLine line_;
    std::string contactFile_;
    JobNotes notes_;
    std::string preload_;
    std::unique_ptr<launcher::Guard> guard_;
    std::optional<event::Job> state_;
    TimeLeft timeLeft_;
    io::Timer lastChance_;
    int run_ = 0;
    bool over_ = false;
    bool ending_ = false;
};

} // namespace rankdbg::session
