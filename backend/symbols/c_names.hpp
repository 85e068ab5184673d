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
// The value of an enumerator that is found in the same way, if it is not negative.
std::optional<std::int64_t> enumeratorInC(const Activation& activation, const std::string& name);
// Whether the program, and not a header of the system, may have given a meaning to this name of a function.
bool isProgramsOwnInC(const Activation& activation, const std::string& name);
bool isInStd(const Type& type);
// One that is not static, with its offset from the start of this record, through any bases that are not
// virtual.
std::optional<Member> memberInC(const Type& record, const std::string& name);

} // namespace rankdbg::symbols
