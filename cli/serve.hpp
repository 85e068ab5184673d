#pragma once

#include "cli/arguments.hpp"

namespace rankdbg::cli {

// `rankdbg serve`: the session's API as JSON Lines on standard input and output. Gives the exit status.
int serve(const Arguments& arguments, const std::vector<std::string>& script);

} // namespace rankdbg::cli
