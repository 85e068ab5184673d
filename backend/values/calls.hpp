// Works out how to call one of the program's Fortran procedures. Running it is GDB's business.
#pragma once

#include "values/intrinsics.hpp"
#include "values/objects.hpp"

namespace rankdbg::values {

struct ProgramCall {
    Address procedure = 0;
    // An integer, a real or a pointer goes by value. Of anything else a copy is made, and its address goes.
    std::vector<Value> arguments;
    std::optional<Element> result; // none for a subroutine
};

// Fails, before anything runs, unless every argument can be passed as the procedure expects it.
ProgramCall prepareCall(const Value& procedure, const std::vector<Argument>& arguments);

} // namespace rankdbg::values
