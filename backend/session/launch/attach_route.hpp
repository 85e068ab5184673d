// Works out which hosts a running job has, how to reach them, and how to know its processes there.
#pragma once

#include "session/options.hpp"
#include "wire/contact.hpp"

namespace rankdbg::session {

struct AttachRoute {
    wire::Search search;
    std::vector<std::string> hosts;
    std::vector<std::vector<std::string>> commands; // together they run the agent once on each host
    std::optional<event::Job> job;                  // if it has a scheduler
};

Result<AttachRoute> findRoute(const Options& options, const std::vector<std::string>& agent,
                              const Emit& emit);

} // namespace rankdbg::session
