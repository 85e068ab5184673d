// Holds the buffer of an MPI call against the debug information of the variable that it lies in.
#pragma once

#include "agent/checks/inspection.hpp"
#include "api/finding.hpp"

namespace rankdbg::agent {

struct BufferQuestion : Inspection {
    check::Buffer buffer;
    std::string use; // such as "MPI_Send reads 8 x MPI_INT"
};

// Gives the finding's kind, severity and text. It must be used on a fiber.
std::optional<event::Finding> checkBuffer(const BufferQuestion& question);

} // namespace rankdbg::agent
