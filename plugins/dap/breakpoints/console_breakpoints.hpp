// Shows the breakpoints that commands have set in the editor's margin. From then on they are in its lists, so
// the user can remove or edit them there.
#pragma once

#include "dap/breakpoints/breakpoint_table.hpp"

namespace rankdbg::dap {

class ConsoleBreakpoints {
public:
    ConsoleBreakpoints(EditorChannel& editor, Sources& sources, BreakpointTable& table)
        : editor_(editor), sources_(sources), table_(table) {}

    // Only between requests: in one, the session lists the editor's new breakpoint before we know its number.
    void follow(const std::vector<BreakpointInfo>& inSession);
    // When the session ends, or the editor would keep them without their ranks and conditions.
    void removeAll() { follow({}); }

    // Only for an editor that adds them to its lists: one that does not would delete them with its next.
    bool shown = false;

private:
    void adopt(const BreakpointInfo& info);

    EditorChannel& editor_;
    Sources& sources_;
    BreakpointTable& table_;
};

} // namespace rankdbg::dap
