// A job on this machine: the supervisor and everything below it. No scheduler is ever called, so an
// allocation that the user is in stays theirs.
#pragma once

#include "guard/session_link.hpp"

namespace rankdbg::launcher {

// Both functions return the last report, once every process of the job has ended or the job is released.
Report runLocalJob(SessionLink& link, LedgerEntry& entry, const JobPlan& plan, io::Fd input);
Report adoptLocalJob(SessionLink& link, const LedgerEntry& entry);

// Ends a supervisor that is not our child. False if it still lives.
bool endSupervisor(const ProcessIdentity& supervisor);

} // namespace rankdbg::launcher
