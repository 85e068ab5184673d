// Turns a plan into the command and the script that ask a scheduler for it. Runs nothing.
#pragma once

#include "scheduler/description.hpp"
#include "scheduler/job_plan.hpp"

namespace rankdbg::launcher {

struct Submission {
    Words command;
    std::string script; // the command's standard input
    Words warnings;     // about parts of the plan that this scheduler has no option for
};

Result<Submission> prepareSubmission(const Description& description, const JobPlan& plan);

// The name that schedulers know this user by.
std::string userName();

} // namespace rankdbg::launcher
