// `rankdbg jobs`, `cleanup` and `doctor`. Each gives its exit status.
#pragma once

#include "cli/options/arguments.hpp"

namespace rankdbg::cli {

int listJobs(const Arguments& arguments);
int cleanUp(const Arguments& arguments);
int doctor(const Arguments& arguments);

} // namespace rankdbg::cli
