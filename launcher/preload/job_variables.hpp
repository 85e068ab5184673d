// rankdbg's variables on their way from the launcher to a rank, through wrappers that may drop them.
#pragma once

namespace rankdbg::preload {

// The name of a file in memory that holds the variables, each ended by a null. A process that drops them
// leaves it open for the program that it starts.
constexpr const char* variablesFileName = "rankdbg-variables";

// Takes the variables from that file, or else from the nearest ancestor that has them. False if none has.
bool recoverVariables();
// Puts the libraries of the checks back into LD_PRELOAD. False unless a wrapper had dropped them.
bool recoverChecks();

} // namespace rankdbg::preload
