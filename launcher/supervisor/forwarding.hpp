// Gets the preload library and our variables through the launcher to every rank.
#pragma once

#include "io/process.hpp"

namespace rankdbg::launcher {

// `launch` has the launch line and our variables. `listFile` names them, for Open MPI.
void forwardToRanks(io::Launch& launch, const std::string& preload, const std::string& listFile);

} // namespace rankdbg::launcher
