// The editor's breakpoints, and the session's that stand for them.
// The editor always sends a whole list; what is unchanged in it stays, with its count of hits.
#pragma once

#include "dap/breakpoints/breakpoint_syntax.hpp"
#include "dap/editor_channel.hpp"
#include "dap/stops/frames.hpp"
#include "dap/sources.hpp"

#include <memory>

namespace rankdbg::dap {

// One of the editor's lists.
struct BreakpointList {
    enum class Of { Lines, Functions, Data, Throws };
    Of kind = Of::Lines;
    Source source;

    [[nodiscard]] bool isSame(const BreakpointList& other) const {
        return kind == other.kind && source.path == other.source.path &&
               (source.path || source.sourceReference == other.source.sourceReference);
    }
};

class Breakpoints {
public:
    struct Entry {
        BreakpointList list;
        WantedBreakpoint wanted;
        Breakpoint state;
        Breakpoint told;
        std::optional<BreakpointId> number;
        HitCount hits;
        std::optional<LogMessage> log;
        bool fromConsole = false; // the editor knows only its line
    };

    Breakpoints(Link& link, Editor& editor, const Job& job, Frames& frames, Sources& sources)
        : link_(link), editor_(editor), job_(job), frames_(frames), sources_(sources) {}

    // Without a job they wait for install().
    Task<std::vector<Breakpoint>> replace(BreakpointList list, std::vector<WantedBreakpoint> wanted,
                                          bool jobReady);
    // Whether replace() would set one that lets its first hits pass.
    [[nodiscard]] bool addsCount(const BreakpointList& list,
                                 const std::vector<WantedBreakpoint>& wanted) const;
    Task<> install();
    // Before a restart, which would lose their hit counts.
    void withdraw();

    void note(const event::Breakpoints& list);
    void noteHit(const event::Stopped& stop);
    // Tells the editor of those that have changed.
    void announce();
    // Takes the console's out of the editor, which would keep them without their ranks and conditions.
    void sessionEnds();

    [[nodiscard]] StopMode stopModeOf(std::optional<BreakpointId> number) const;
    [[nodiscard]] const Entry* find(std::optional<BreakpointId> number) const;
    // The lines of a logpoint, or of a tracepoint from the console.
    [[nodiscard]] std::string describe(const event::Trace& trace) const;

    // Only for an editor that adds them to its lists: one that does not would delete them with its next.
    bool showsConsole = false;

private:
    Task<> install(std::shared_ptr<Entry> entry);
    Result<command::Break> commandFor(Entry& entry) const;
    void update(Entry& entry, const BreakpointInfo& info);
    void followConsole();
    void adopt(const BreakpointInfo& info);

    Link& link_;
    Editor& editor_;
    const Job& job_;
    Frames& frames_;
    Sources& sources_;
    std::vector<std::shared_ptr<Entry>> entries_;
    std::vector<BreakpointInfo> inSession_;
    int lastId_ = 0;
};

// A data breakpoint's id names the frame in which its expression is looked up.
std::string dataId(int frameId, const std::string& expression);

} // namespace rankdbg::dap
