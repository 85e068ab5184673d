// A job in a scheduler's queue, from its submission until the scheduler agrees that it is gone.
#pragma once

#include "guard/session_link.hpp"
#include "scheduler/scheduler.hpp"

namespace rankdbg::launcher {

// Both functions return the last report, once the job is gone or released. They return nothing if the session
// is dead and an hour of cancelling has failed; the ledger's entry then stays for `rankdbg cleanup`.
std::optional<Report> runBatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler,
                                  const JobPlan& plan);
// `formerGuard` leads the process group in which a submit command may still be at work.
std::optional<Report> adoptBatchJob(SessionLink& link, LedgerEntry& entry, const Scheduler& scheduler,
                                    int formerGuard);

} // namespace rankdbg::launcher
