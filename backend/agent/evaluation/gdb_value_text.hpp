// Tidies a C or C++ value as GDB wrote it.
#pragma once

#include "api/answers.hpp"

namespace rankdbg::agent {

// With `cut` and `expandable`.
ValueText answerForGdbValue(std::string value);
// Whether the value has a table pointer, or a reference as its address. GDB's prompt shows both better.
bool needsPromptsForm(std::string_view value);
// They are not the user's, and keep equal objects from merging.
std::string withoutTablePointers(std::string value);
// The text, with a pretty-printer's failure and its cure in it. An error if nothing else is left.
Result<std::string> withPrinterFailure(const mi::Shown& shown);

} // namespace rankdbg::agent
