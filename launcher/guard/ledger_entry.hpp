// The record of one job, written before the job exists and removed after it is gone. It lets a new guard
// or `rankdbg cleanup` finish what a dead one left. The guard touches the file as a sign of life.
#pragma once

#include "base/result.hpp"

#include <boost/describe/class.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::launcher {

// A process is identified by its start time too, since the system reuses pids.
struct ProcessIdentity {
    int pid = 0;
    std::uint64_t startTime = 0;

    static ProcessIdentity of(int pid);
    [[nodiscard]] bool lives() const;
};
BOOST_DESCRIBE_STRUCT(ProcessIdentity, (), (pid, startTime))

// One boot of one host: a pid means nothing outside it.
struct Machine {
    std::string host;
    std::string boot;
    std::string pidNamespace;

    static Machine current();
};
BOOST_DESCRIBE_STRUCT(Machine, (), (host, boot, pidNamespace))

struct LedgerEntry {
    static constexpr int currentFormat = 1;
    int format = 0;
    std::string tag;
    std::string scheduler;
    std::optional<std::string> id; // absent until the scheduler has answered
    std::string program;
    std::int64_t submitted = 0; // seconds since 1970
    Machine machine;
    ProcessIdentity session;
    ProcessIdentity guard;
    std::optional<ProcessIdentity> supervisor; // of a local job
    std::vector<std::string> cluster;          // see Scheduler::cluster
    std::vector<std::string> privateFiles;
};
BOOST_DESCRIBE_STRUCT(LedgerEntry, (),
                      (format, tag, scheduler, id, program, submitted, machine, session, guard, supervisor,
                       cluster, privateFiles))

Result<std::string> entryPath(const std::string& tag);
Result<LedgerEntry> readEntry(const std::string& path);
Result<> writeEntry(const LedgerEntry& entry);
void touchEntry(const LedgerEntry& entry);
// Also removes the entry's private files.
void removeEntry(const LedgerEntry& entry);

} // namespace rankdbg::launcher
