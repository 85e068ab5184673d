// What a job asks for, in a scheduler's words: its nodes and tasks, and what each of them needs.
#pragma once

#include "scheduler/description.hpp"
#include "scheduler/job_plan.hpp"

namespace rankdbg::launcher {

// The placeholders for amounts, such as {cpus_per_node}.
Values amountsOf(const JobPlan& plan);

// Adds a warning for each thing that the scheduler cannot be told. `values` include the amounts.
Result<Words> resourceWords(const Description& description, const JobPlan& plan, const Values& values,
                            Words& warnings);

std::string warningOfUntold(const Description& description, std::string_view what);

} // namespace rankdbg::launcher
