// From a launch configuration to the command that starts its session.
#pragma once

#include "base/result.hpp"
#include "dap/protocol/configuration.hpp"

namespace rankdbg::dap {

// The arguments of `rankdbg serve`.
Result<Words> serveArguments(const JobSettings& settings, bool attach);
// The whole command, through ssh if the settings name a host.
Result<Words> serveCommand(const JobSettings& settings, bool attach);
// rankdbg's complaints name its options, but this user wrote settings.
std::string withSettingNames(std::string_view complaint);

} // namespace rankdbg::dap
