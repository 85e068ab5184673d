// What the command line needs to know about schedulers before there is a session.
#pragma once

#include "base/result.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rankdbg::launcher {

// Checks the name and that the scheduler's commands exist. "auto" gives the one that is installed here,
// and "local" gives itself.
Result<std::string> resolveScheduler(const std::string& name);

// Seconds, from minutes, H:M:S or D-H:M:S.
Result<int> parseTimeLimit(std::string_view text);
// Megabytes, from 1500M, 16G or 1T.
Result<int> parseMemory(std::string_view text);

struct Allocation {
    std::string scheduler;
    std::string id;
};
// The user's own job that this process runs in, as the environment tells.
std::optional<Allocation> currentAllocation();

struct RunningJob {
    std::string scheduler;
    std::string id;
    // Each process of the job has one of the values of each of these variables.
    std::map<std::string, std::vector<std::string>> marks;
    std::vector<std::string> hosts;
    // The caller starts all of these. Together they run the command once on each host, and they end with it.
    std::vector<std::vector<std::string>> commands;
};
// Fails unless the job is the user's and running. `scheduler` may be "auto". Blocks while it asks.
Result<RunningJob> reachJob(const std::string& scheduler, const std::string& id,
                            const std::vector<std::string>& command);

} // namespace rankdbg::launcher
