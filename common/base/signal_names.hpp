// The names of signals. The C library has a function for them only since glibc 2.32.
#pragma once

#include <optional>
#include <string>

namespace rankdbg {

// "SIGSEGV", or "SIG40" for one without a name.
std::string signalName(int number);
std::optional<int> signalNumber(std::string_view name);

} // namespace rankdbg
