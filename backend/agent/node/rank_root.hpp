// The files of ranks that run in a container, as a folder of links in which GDB and we can open them by name.
//
// /proc/PID/root alone would not do. It ends with that one rank, and an absolute link below it, as the
// loader's usually is, leads to the host's file. GDB's own `target:` needs privileges before GDB 17.
#pragma once

#include "base/result.hpp"
#include "io/fd.hpp"

#include <memory>
#include <set>

namespace rankdbg::agent {

class RankRoot {
public:
    // Whether the process has another root, or other mounts, than ours.
    static bool isNeededBy(int pid);
    static Result<std::unique_ptr<RankRoot>> open(int pid);

    RankRoot() = default;
    ~RankRoot();
    RankRoot(const RankRoot&) = delete;
    RankRoot& operator=(const RankRoot&) = delete;

    // Whether it shows every file that the process has loaded, so that the process can share it and its GDB.
    [[nodiscard]] bool serves(int pid) const;
    [[nodiscard]] const std::string& folder() const { return folder_; }
    // The path under which GDB is to read the program.
    [[nodiscard]] std::string fileOfProgram(const std::string& program) const;

private:
    void mirror(const std::string& inner, const std::set<std::string>& opened) const;

    io::Fd root_;
    io::Fd mounts_; // keeps the rank's mounts in place after its end
    std::string real_;
    std::string folder_;
};

} // namespace rankdbg::agent
