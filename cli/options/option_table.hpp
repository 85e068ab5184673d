#pragma once

#include "cli/arguments.hpp"
#include "cli/option_set.hpp"

namespace rankdbg::cli {

// Declares every option. Applying one writes into the arguments.
void addOptions(OptionSet& set, Arguments& arguments);

} // namespace rankdbg::cli
