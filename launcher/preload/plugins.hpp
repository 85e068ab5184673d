// The libraries that MPI_Init loads.
#pragma once

namespace rankdbg::preload {

// As GDB counts them: without the program and the kernel's vDSO.
int countLibraries();
// Those after the first `count` then stay until the process ends. GDB would stop the rank twice for each
// that MPI_Finalize unloads, and read the symbols of all the others.
void keepLibrariesLoaded(int count);

} // namespace rankdbg::preload
