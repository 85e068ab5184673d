// Everything that the session sends to its clients.
#pragma once

#include "api/command_result.hpp"
#include "api/hang.hpp"

namespace rankdbg {

using Event =
    std::variant<event::Hello, event::Job, event::Progress, event::Ready, event::Running, event::Stopped,
                 event::Exited, event::Lost, event::Output, event::Watch, event::Settled, event::Trace,
                 event::Breakpoints, event::Settings, event::Notice, event::Diagnosis, event::Queues,
                 event::Question, event::Finding, event::CommandResult>;

} // namespace rankdbg
