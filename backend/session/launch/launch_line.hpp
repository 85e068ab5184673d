// From the user's options to the command that the supervisor runs. All that can be checked before the
// queue is checked here.
#pragma once

#include "session/options.hpp"

#include <map>

namespace rankdbg::session {

struct LaunchLine {
    std::vector<std::string> argv;
    std::map<std::string, std::string> environment;
    std::string program;              // for people to recognise the job by
    std::optional<int> tasks;         // what to ask a scheduler for
    bool otherHosts = false;          // whether ranks may run elsewhere than here
    std::optional<std::string> doubt; // why the program may never call MPI_Init
};

Result<LaunchLine> planLaunch(const Options& options);

} // namespace rankdbg::session
