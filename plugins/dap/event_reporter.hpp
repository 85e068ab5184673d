// Writes what the session's events say into the editor's debug console and its progress.
#pragma once

#include "dap/breakpoints/breakpoint_table.hpp"

namespace rankdbg::dap {

class EventReporter {
public:
    EventReporter(EditorChannel& editor, Sources& sources, const BreakpointTable& breakpoints)
        : editor_(editor), sources_(sources), breakpoints_(breakpoints) {}

    void show(const Event& event);
    // The result of a script, or of a command in one.
    void showResult(const event::CommandResult& result);

    // Some answers come as events. While a request waits for one, this takes it by returning true.
    std::function<bool(const Event&)> intercept;

private:
    [[nodiscard]] std::string linesOf(const event::Trace& trace) const;

    EditorChannel& editor_;
    Sources& sources_;
    const BreakpointTable& breakpoints_;
    std::string jobLine_; // the last one shown
};

} // namespace rankdbg::dap
