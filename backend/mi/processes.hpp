// The processes and core files of one GDB, and the libraries whose symbols it reads.
#pragma once

#include "io/fd.hpp"
#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;

class Processes {
public:
    explicit Processes(Connection& connection) : connection_(connection) {}

    // For processes in a container, before the first is added.
    void findFilesBelow(const std::string& root);
    // Makes room for a process, and reads its program's symbols ahead of the attach.
    Task<Result<InferiorId>> addInferior(std::string program);
    // Done before the threads have stopped: wait for each one's halt. It reads no library's symbols.
    Task<Result<>> attach(InferiorId inferior, int pid);
    // Its threads start, and never report a halt.
    Task<Result<>> openCore(InferiorId inferior, const std::string& path);
    // With no paths, all of them.
    Task<Result<>> readLibraries(ThreadId thread, const std::vector<std::string>& paths);
    Task<Result<>> detach(InferiorId inferior);
    // The threads by their kernel ids.
    Task<Result<std::map<int, ThreadId>>> threadsOf(InferiorId inferior);

    // A process that runs may load the user's code, so GDB must read new libraries from then on.
    void willRun(bool surely);

private:
    void readNewLibraries(bool automatically);

    Connection& connection_;
    std::vector<io::Fd> cores_; // GDB closes and reopens them as it likes
    bool readsLibraries_ = true;
    bool anyRan_ = false;
};

} // namespace rankdbg::mi
