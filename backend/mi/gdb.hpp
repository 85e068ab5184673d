// One GDB in non-stop mode, attached to any number of processes, behind typed calls.
// GDB carries out calls in the order in which they were made, so a caller need not await each one.
#pragma once

#include "io/loop.hpp"
#include "mi/breakpoints.hpp"
#include "mi/execution.hpp"
#include "mi/expressions.hpp"
#include "mi/frames.hpp"
#include "mi/members.hpp"
#include "mi/memory.hpp"
#include "mi/processes.hpp"
#include "mi/settings.hpp"
#include "mi/symbols.hpp"
#include "mi/user_settings.hpp"

namespace rankdbg::mi {

class Gdb {
    std::unique_ptr<EventDecoder> events_; // these two come first, since the parts refer to them
    std::unique_ptr<Connection> connection_;

public:
    Gdb(io::Loop& loop, const std::string& program, const std::optional<std::string>& logFile,
        Observer& observer);
    ~Gdb();

    // Leaves its breakpoints in the processes: only for when those are dead or detached.
    void kill();
    // Counts GDB as gone once it has been suspended for that long.
    void giveUpIfSuspended(io::Duration limit);

    Processes processes{*connection_};
    GdbExecution execution{*connection_, processes};
    Breakpoints breakpoints{*connection_};
    Frames frames{*connection_};
    Expressions expressions{*connection_};
    Members members{*connection_, expressions};
    Memory memory{*connection_};
    Symbols symbols{*connection_};
    Settings settings{*connection_, *events_};
    UserSettings userSettings{*connection_};
};

} // namespace rankdbg::mi
