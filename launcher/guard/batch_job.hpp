// A job in a scheduler's queue, from its submission until the scheduler agrees that it is gone.
#pragma once

#include "guard/session_link.hpp"
#include "scheduler/scheduler.hpp"

namespace rankdbg::launcher {

// Each returns the last report, once the job is gone or released. Absent if the session is dead and
// the scheduler has not cancelled the job for an hour: then the entry stays for `rankdbg cleanup`.
std::optional<Report> runBatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler,
                                  const JobPlan& plan);
// `formerGuard` leads the process group in which a submit command may still be at work.
std::optional<Report> adoptBatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler,
                                    int formerGuard);

} // namespace rankdbg::launcher
