// A program can test a weak reference to learn whether its MPI has a function, as mpi4py 4 does. Our
// library exports the names of MPI 4 whatever the MPI, and so would make that test lie.
#pragma once

namespace rankdbg::preload {

// Sets each weak reference to null that only our library satisfies, in all that is loaded by now.
void hideMissingCalls();

} // namespace rankdbg::preload
