// Results that do not name their `reply`: those of the first release, in its saved reports, and those that
// --json prints for a script. Slow to compile: include it in .cpp files only.
#pragma once

#include "base/json_codec.hpp"

namespace rankdbg {

// If the event is such a result, gives it the reply that holds all its fields.
void addMissingReply(codec::Json& event);

} // namespace rankdbg
