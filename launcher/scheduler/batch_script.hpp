// The text of the script that is submitted. The user's words enter it only quoted.
#pragma once

#include "scheduler/description.hpp"
#include "scheduler/job_plan.hpp"

namespace rankdbg::launcher {

// The lines of a batch script that the scheduler would read as options.
Result<Words> readDirectives(const Description& description, const std::string& scriptPath);

// A bash script that starts with `firstLines`, loads the plan's modules, and execs the plan's supervisor.
std::string batchScript(const Words& firstLines, const JobPlan& plan);

} // namespace rankdbg::launcher
