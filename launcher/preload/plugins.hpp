// The libraries that MPI_Init loads.
#pragma once

namespace rankdbg::preload {

// Counts the loaded libraries as GDB does: without the program and the kernel's vDSO.
int countLibraries();
// Keeps the libraries after the first `count` loaded until the process ends. Otherwise GDB would stop the
// rank twice for each library that MPI_Finalize unloads, and read the symbols of all the others.
void keepLibrariesLoaded(int count);

} // namespace rankdbg::preload
