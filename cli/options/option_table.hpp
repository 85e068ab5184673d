#pragma once

#include "cli/options/arguments.hpp"
#include "cli/options/option_set.hpp"

namespace rankdbg::cli {

// Declares every option. Applying one writes into the arguments.
void addOptions(OptionSet& set, Arguments& arguments);

} // namespace rankdbg::cli
