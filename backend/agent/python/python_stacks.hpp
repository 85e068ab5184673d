// The Python frames of one rank, for a program that uses mpi4py.
#pragma once

#include "agent/evaluation/rank_memory.hpp"
#include "agent/python/python_reader.hpp"

namespace rankdbg::symbols {
class Program;
}

namespace rankdbg::agent {

class PythonStacks {
public:
    struct Process {
        io::Loop& loop;
        mi::Gdb& gdb;
        symbols::Program& program;
        mi::InferiorId inferior;
        int pid;
        std::function<const io::CoreContents*()> core;
    };

    explicit PythonStacks(Process process) : process_(std::move(process)) {}

    // None if the thread is in no Python code, or its frames cannot be read.
    Task<std::vector<PythonRun>> of(mi::ThreadId thread);
    // For a thread that is about to print this exception. If no Python code is left to catch it, this gives
    // its type and message, and the thread's frames are those of its traceback until it moves.
    Task<std::optional<std::string>> noteIfUncaught(mi::ThreadId thread, mi::Address exception);
    void threadsMove() { uncaught_.clear(); }

private:
    Task<Result<bool>> read(mi::ThreadId thread, std::function<void(PythonReader&)> work);

    Process process_;
    std::map<mi::ThreadId, PythonRun> uncaught_;
};

Error noVariablesInPython();

} // namespace rankdbg::agent
