// The start of a rank's records. Without these calls every wrapper only forwards.
#pragma once

namespace rankdbg::preload {

// Makes the shared memory, unless recording is off. Call it before the rank is held for the debugger, since
// the agent maps the memory then.
void openRecords();
// Call it before MPI_Init, so that the threads which MPI_Init starts can be told from the program's own.
void noteProgramThreads();
// Call it after MPI_Init.
void beginRecording();
// In its place, for a program that has no MPI_COMM_WORLD.
void forgoRecording();

} // namespace rankdbg::preload
