// What a name of C or C++ means, where the debug information settles that beyond doubt. All else is for GDB
// to find. Each answer is worked out once a node.
#pragma once

#include "symbols/activation.hpp"

namespace rankdbg::symbols {

struct CVariable {
    Die die;
    bool isThis = false; // the name is that of one of its members
};

// A local, a member of `this`, or a variable of the function's own namespace or of one that the name spells
// out.
std::optional<CVariable> variableInC(const Activation& activation, const std::string& name);
// One that is not static, with its offset from the start of this record, through any bases that are not
// virtual.
std::optional<Member> memberInC(const Type& record, const std::string& name);

} // namespace rankdbg::symbols
