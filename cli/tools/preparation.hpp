// What comes before a job: where it will run, what the site offers, and what would be started. The window's
// start page asks these of the machine that the session will run on. Each `describe` gives its exit status.
#pragma once

#include "cli/options/arguments.hpp"

namespace rankdbg::cli {

// Carries out --cwd and --env.
Result<> enterSurroundings(const Arguments& arguments);

int describeSite(const Arguments& arguments);
int describePlan(const Arguments& arguments);
// Spares the window a second copy of the options' table and of the --config format.
int describeOptions(std::vector<std::string> words);

} // namespace rankdbg::cli
