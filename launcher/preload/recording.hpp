// The start of a rank's records. Without these calls every wrapper only forwards.
#pragma once

namespace rankdbg::preload {

// Makes the shared memory, unless recording is off. Before the rank is held: the agent maps it then.
void openRecords();
// Before MPI_Init, to tell the threads that it starts from the program's.
void noteProgramThreads();
// After MPI_Init.
void beginRecording();

} // namespace rankdbg::preload
