// Sets the editor's breakpoints in the session.
// The editor always sends a whole list; what is unchanged in it stays, with its count of hits.
#pragma once

#include "dap/breakpoints/breakpoint_table.hpp"
#include "dap/stops/frames.hpp"

namespace rankdbg::dap {

class EditorBreakpoints {
public:
    EditorBreakpoints(Session& session, const EditorChannel& editor, Frames& frames, const Sources& sources,
                      BreakpointTable& table)
        : session_(session), editor_(editor), frames_(frames), sources_(sources), table_(table) {}

    // Without a job they wait for install().
    Task<std::vector<Breakpoint>> replace(BreakpointList list, std::vector<WantedBreakpoint> wanted,
                                          bool jobReady);
    // Whether replace() would set one that lets its first hits pass.
    [[nodiscard]] bool addsCount(const BreakpointList& list,
                                 const std::vector<WantedBreakpoint>& wanted) const;
    Task<> install();
    // Before a restart, which would lose their hit counts.
    void withdraw();
    void noteHit(const event::Stopped& stop);

    bool refused = false; // with noDebug

private:
    using Entry = BreakpointTable::Entry;

    Task<> install(std::shared_ptr<Entry> entry);
    Result<command::Break> commandFor(Entry& entry) const;

    Session& session_;
    const EditorChannel& editor_;
    Frames& frames_;
    const Sources& sources_;
    BreakpointTable& table_;
};

// A data breakpoint's id names the frame in which its expression is looked up.
std::string dataId(int frameId, const std::string& expression);

} // namespace rankdbg::dap
