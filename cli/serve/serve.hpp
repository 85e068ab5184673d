#pragma once

#include "cli/script/script.hpp"

namespace rankdbg::cli {

// `rankdbg serve`: the session's API as JSON Lines on standard input and output. Gives the exit status.
int serve(const Arguments& arguments, const script::Script& script);

} // namespace rankdbg::cli
