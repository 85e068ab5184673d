// Decides when a session takes a snapshot, and keeps its report files current.
#pragma once

#include "cli/options/arguments.hpp"
#include "cli/report/files.hpp"
#include "cli/report/recorder.hpp"
#include "cli/report/time_limit.hpp"
#include "session/session.hpp"

namespace rankdbg::cli::report {

class Reporter {
public:
    struct Listener {
        session::Emit onEvent;
        std::function<void(const Snapshot&)> onSnapshot; // one that no file takes
    };

    Reporter(io::Loop& loop, session::Session& session, const Arguments& arguments, Listener listener);

    // Before the session starts.
    void begin();
    void observe(const Event& event);
    void commandEnded(const Request& request, const event::CommandResult& result);
    Recorder& recorder() { return recorder_; }

    // Into the report files, and into `file` too. Gives what to tell the user.
    Task<Result<std::string>> snapshot(Occasion occasion, std::optional<File> file = {},
                                       RankSet suspects = {});

    // Before the job is ended, which must not pass for a crash.
    Task<> lastLook(std::optional<int> signal);
    // False if a file could not be written.
    bool finish(int exitStatus);

private:
    Task<> announceSnapshot(Occasion occasion, std::string why);
    void snapshotOnce(Occasion occasion, const RankSet& suspects = {});
    Task<> readEnvironment();
    Task<> awaitSnapshots(io::Duration limit);
    const Report& current();
    void writeSoon(io::Duration delay);
    bool write();

    io::Loop& loop_;
    session::Session& session_;
    const Arguments& arguments_;
    Listener listener_;
    std::vector<File> files_;
    Recorder recorder_;
    TimeLimit timeLimit_;
    io::Timer writeTimer_;
    io::Duration pending_{}; // the delay that the timer was started with
    io::Duration lastWrite_{};
    std::optional<Promise<>> snapshotsDone_;
    int snapshotsUnderWay_ = 0;
    std::optional<Occasion> taken_; // the most telling snapshot since ranks last ran
    bool assertionSeen_ = false;
    bool frozen_ = false;
    std::string lastError_;
};

} // namespace rankdbg::cli::report
