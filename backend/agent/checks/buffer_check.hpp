// Holds the buffer of an MPI call against the debug information of the variable that it lies in.
#pragma once

#include "agent/evaluation/gdb_frame.hpp"
#include "api/finding.hpp"
#include "rank_abi/check_records.hpp"

namespace rankdbg::symbols {
class Program;
}

namespace rankdbg::agent {

struct BufferQuestion {
    GdbFrame::Process process;
    symbols::Program& program;
    std::shared_ptr<symbols::Memory> memory;
    mi::ThreadId thread;
    const Stack& stack;
    check::Buffer buffer;
    std::string use; // such as "MPI_Send reads 8 x MPI_INT"
};

// Gives the finding's kind, severity and text. It must be used on a fiber.
std::optional<event::Finding> checkBuffer(const BufferQuestion& question);

} // namespace rankdbg::agent
