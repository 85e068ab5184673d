// From a launch configuration to the command that starts its session.
#pragma once

#include "base/rank_set.hpp"
#include "dap/protocol/configuration.hpp"

namespace rankdbg::dap {

struct LaunchPlan {
    Configuration configuration;
    bool attach = false;
    Words command; // through ssh if the configuration names a host
    RankSet alwaysShown;
};

// Checks the configuration. `defaults` has the remote settings of the command line.
Result<LaunchPlan> planLaunch(Configuration wanted, bool attach, const JobSettings& defaults);
// rankdbg's complaints name its options, but this user wrote settings.
std::string withSettingNames(std::string_view complaint);

} // namespace rankdbg::dap
