// The callers of an allocation, and whether it is the program's.
#pragma once

#include "checks/sites.hpp"
#include "rank_abi/heap_records.hpp"

namespace rankdbg::check {

// The registers of a caller, as they will be when the call has returned.
struct CallerFrame {
    Word address;
    Word stack;
    Word base;
};

// It must be expanded in the exported function itself.
#define RANKDBG_CALLER_FRAME                                                                                 \
    rankdbg::check::CallerFrame {                                                                            \
        reinterpret_cast<Word>(__builtin_return_address(0)), reinterpret_cast<Word>(__builtin_dwarf_cfa()),  \
            *static_cast<const Word*>(__builtin_frame_address(0))                                            \
    }

enum class Asker {
    Program,
    RunTime, // that of C++ or Fortran, called by the program
    Foreign  // MPI, the C library or rankdbg
};

// The callers end at foreign code.
Asker findCallers(const CallerFrame& frame, heap::Callers& callers);

} // namespace rankdbg::check
