// The parts that the handlers of the editor's requests work with. Each uses only those above it.
#pragma once

#include "client/globals.hpp"
#include "dap/breakpoints/console_breakpoints.hpp"
#include "dap/breakpoints/editor_breakpoints.hpp"
#include "dap/event_reporter.hpp"
#include "dap/stops/stops.hpp"

namespace rankdbg::dap {

struct Context {
    Context(io::Loop& loop, const Session::Listener& listener) : session(loop, listener) {}

    EditorChannel editor;
    Session session;
    const client::Job& job = session.job();
    Sources sources;
    RankThreads threads{editor, job};
    Frames frames{session, threads};
    BreakpointTable breakpoints{editor, sources};
    EditorBreakpoints editorBreakpoints{session, editor, frames, sources, breakpoints};
    ConsoleBreakpoints consoleBreakpoints{editor, sources, breakpoints};
    Stops stops{session, editor, threads, breakpoints};
    EventReporter reporter{editor, sources, breakpoints};
    std::optional<std::vector<client::GlobalScope>> globals; // of this run, once the editor has asked
    bool stepOneRank = false;
    int scriptsUnderWay = 0;
};

} // namespace rankdbg::dap
