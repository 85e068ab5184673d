// Looks at the frames of a halted thread through the debug information. All of it must be used on a fiber.
#pragma once

#include "agent/evaluation/gdb_frame.hpp"

#include <set>

namespace rankdbg::symbols {
class Program;
}
namespace rankdbg::values {
class Objects;
}

namespace rankdbg::agent {

struct Inspection {
    GdbFrame::Process process;
    symbols::Program& program;
    std::shared_ptr<symbols::Memory> memory;
    mi::ThreadId thread;
    const Stack& stack;

    // The value of a C expression, such as "$sp", in the frame with this number of GDB's.
    [[nodiscard]] std::uint64_t number(const std::string& expression, int frame = 0) const;
    // `work` gets the frame's variables and the text of its statement. It is not called without debug
    // information.
    void inFrame(int level, const std::function<void(values::Objects&, const std::string&)>& work) const;
    // The variable that points to a heap block, by the names in the innermost statements.
    [[nodiscard]] std::optional<std::string> nameOfBlock(symbols::Address block) const;
};

// The names in a statement, in lower case.
std::set<std::string> wordsOf(const std::string& statement);

} // namespace rankdbg::agent
