// The text for what the checks have found.
#pragma once

#include "api/finding.hpp"

namespace rankdbg {

// "Type mismatch in halo at grid.f90:41", without a newline.
std::string headlineOf(const event::Finding& finding);
// The headline after the ranks, and under it the text and the other places. It gives whole lines.
std::string formatFinding(const event::Finding& finding);
// The same, and how to suppress it.
std::string formatFindingInFull(const event::Finding& finding);

} // namespace rankdbg
