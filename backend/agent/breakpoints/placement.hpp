// Where the user means a rank to stop, in the addresses of its process. It asks no GDB.
#pragma once

#include "mi/types.hpp"
#include "symbols/program.hpp"

#include <set>

namespace rankdbg::agent {

// Where a breakpoint stops for one of the sites that GDB found.
struct Placement {
    mi::CodePoint at;
    // For a procedure that begins with a loop: only the first pass after this address is a hit.
    std::optional<mi::Address> onceAfter;
    std::optional<std::string> note; // why it is not where the user asked
};

Placement placeSite(symbols::Program& program, const mi::CodePoint& site, std::string_view location);

// What else a location means to Fortran: itself in lower case, and the specifics of a generic name. `found`
// is a site that GDB has for the location as it was typed.
std::set<std::string> fortranSynonyms(symbols::Program& program, std::string_view location,
                                      std::optional<mi::Address> found);

// These three are StatementMap's, and say nothing outside unoptimised Fortran.
std::optional<mi::Address> bodyAfter(symbols::Program& program, mi::Address pc);
bool inDetour(symbols::Program& program, mi::Address pc);
// `caller`: the point's address is the one that a call returns to.
void correctLine(symbols::Program& program, mi::CodePoint& point, bool caller);

// The functions that a `step` from there should stop in, if the C++ standard library calls them.
std::vector<std::string> callbackLocations(symbols::Program& program, const mi::CodePoint& from);

} // namespace rankdbg::agent
