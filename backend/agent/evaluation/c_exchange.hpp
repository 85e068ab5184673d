// Values on their way into GDB and out of it. All is said in C, also in a frame of Fortran, where GDB 13
// crashes as it describes a union. It must be used on a fiber.
#pragma once

#include "agent/evaluation/c_frame.hpp"
#include "values/calls.hpp"

namespace rankdbg::agent {

// A scalar as an expression of C.
std::string literalInC(const values::Value& value);
// A number, a pointer or a short string. The text is evaluated more than once, and never runs the program.
values::Value scalarFromGdb(const CFrame& frame, const std::string& text);
// Whether that $name is a convenience function.
bool isFunctionOfGdb(const CFrame& frame, const std::string& name);
// Evaluates once, and gives the name of a convenience variable that holds the value until the next time.
std::string evaluatedOnce(const CFrame& frame, const std::string& text, bool calls);
// The bytes of the result. Nothing for a subroutine.
std::optional<values::Value> callThroughGdb(const CFrame& frame, const values::ProgramCall& call);

} // namespace rankdbg::agent
