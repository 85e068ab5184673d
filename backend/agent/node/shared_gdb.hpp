// One GDB and the ranks that share it. Sharing lets them share the debug information that it has read.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

class SharedGdb : private mi::Observer {
public:
    SharedGdb(io::Loop& loop, const wire::Contact& contact, int number, ChangeReporter& reporter);

    // Takes a place for a process, and reads its symbols while it is still in MPI_Init.
    Task<Result<mi::InferiorId>> reserve(const std::string& program);
    [[nodiscard]] int reserved() const { return reserved_; }
    DebuggedRank& add(const Identity& identity, mi::InferiorId inferior);

    void findFilesBelow(const std::string& root) { gdb_.processes.findFilesBelow(root); }
    Breakpoints& breakpoints() { return breakpoints_; }
    void kill() { gdb_.kill(); }
    [[nodiscard]] Task<> ended() const { return ended_.task(); }

private:
    void threadStarted(mi::InferiorId inferior, mi::ThreadId thread) override;
    void threadEnded(mi::ThreadId thread) override;
    void threadResumed(mi::ThreadId thread) override;
    void threadHalted(const mi::Halt& halt) override;
    void processEnded(mi::InferiorId inferior, const Exit& exit) override;
    void libraryLoaded(mi::InferiorId inferior, const mi::Library& library) override;
    void libraryUnloaded(mi::InferiorId inferior, const std::string& path) override;
    void breakpointChanged(const mi::Breakpoint& breakpoint) override { breakpoints_.changed(breakpoint); }
    void gdbEnded(const std::string& reason) override;
    [[nodiscard]] bool anyProcessIsEnding() const;
    Task<bool> awaitEndingProcess();
    void announceEnd();
    Task<> catchUpOnLibraries();
    DebuggedRank* find(mi::InferiorId inferior);

    io::Loop& loop_;
    ChangeReporter& reporter_;
    const wire::Contact& contact_;
    mi::Gdb gdb_;
    CallGate gate_{gdb_.execution};
    Breakpoints breakpoints_;
    CallbackBreakpoints callbacks_;
    std::map<std::pair<std::string, std::optional<int>>, SharedProgramState> programs_;
    std::map<mi::InferiorId, std::unique_ptr<DebuggedRank>> ranks_;
    std::map<mi::ThreadId, DebuggedRank*> owners_;
    std::vector<Promise<>> awaitingEnd_;
    Promise<> ended_;
    int reserved_ = 0;
    bool stopsAtMain_ = false;
};

} // namespace rankdbg::agent
