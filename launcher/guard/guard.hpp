// The session's end of rankdbg-guard: a detached process that submits the job, follows its state, and
// cancels it as soon as the pipe from the session closes, for whatever reason.
#pragma once

#include "api/events.hpp"
#include "io/loop.hpp"
#include "scheduler/job_plan.hpp"

namespace rankdbg::launcher {

class Guard {
public:
    struct Listener {
        // Every change of the job's state. "Ended" comes exactly once for a job that was submitted.
        std::function<void(const event::Job&)> onJob;
        // The job was refused or can never start, in the scheduler's own words. Nothing is left queued.
        std::function<void(const Error&)> onRefused;
        std::function<void(const event::Notice&)> onNotice;
    };

    // `input` becomes a local supervisor's standard input; -1 gives it none.
    static Result<std::unique_ptr<Guard>> start(io::Loop& loop, const JobPlan& plan, int input,
                                                Listener listener);
    virtual ~Guard() = default;

    // The job has just been heard from, or has just gone silent: ask the scheduler soon.
    virtual void refresh() = 0;
    // Ends the job. The task ends when the scheduler agrees that the job is gone, or fails with the reason.
    virtual Task<Result<>> cancel() = 0;
    // The job is now the user's: the guard forgets it and ends, and nothing will cancel it.
    virtual Task<> release() = 0;
};

} // namespace rankdbg::launcher
