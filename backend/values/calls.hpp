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
    std::string symbol;            // as the linker knows it
};

// Fails, before anything runs, unless every argument can be passed as the procedure expects it.
ProgramCall prepareCall(const Value& procedure, const std::vector<Argument>& arguments);
// Of a function without debug information. As in GDB, its arguments go as they are written: `&x` for a
// reference.
ProgramCall prepareBareCall(Address procedure, const std::optional<Element>& result,
                            const std::vector<Argument>& arguments);
// The function's result, from the bytes that it returned.
Value resultOf(Objects& objects, const Value& procedure, const Value& returned);

} // namespace rankdbg::values
