// Follows the size of one rank, so that it can be said afterwards whether the rank was killed for memory.
#pragma once

#include "api/finding.hpp"
#include "io/loop.hpp"

namespace rankdbg::agent {

// The control group that bounds a process's memory.
struct MemoryGroup {
    std::optional<std::int64_t> limit;
    std::string killsFile; // it has the line "oom_kill N". Empty if there is no such group.

    // `membership` is the text of /proc/PID/cgroup, and `mount` where the groups are.
    static MemoryGroup of(const std::string& membership, const std::string& mount);
};

class MemoryWatch {
public:
    MemoryWatch(io::Loop& loop, Rank rank, int pid) : timer_(loop), rank_(rank), pid_(pid) {}
    ~MemoryWatch();
    MemoryWatch(const MemoryWatch&) = delete;
    MemoryWatch& operator=(const MemoryWatch&) = delete;

    void start();
    // Ends the watch. It gives a finding if the rank has died of SIGKILL for want of memory.
    std::optional<event::Finding> end(bool killed);

private:
    void sample();
    [[nodiscard]] std::string againstOthers() const;

    io::Timer timer_;
    Rank rank_;
    int pid_;
    MemoryGroup group_;
    std::optional<std::int64_t> schedulersLimit_; // for all ranks of the node
    std::int64_t resident_ = 0;
};

} // namespace rankdbg::agent
