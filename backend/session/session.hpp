// A debugging session: typed requests in, typed events out. Every front end uses this and nothing else.
//
// Requests run one at a time in the order given, and wait until the job is attached. One that needs no
// rank may ask to overtake them.
#pragma once

#include "api/commands.hpp"
#include "session/control/waiter.hpp"
#include "session/options.hpp"
#include "session/snapshot/snapshot.hpp"

#include <deque>

namespace rankdbg::session {

class Engine;

// The exit statuses of docs/usage.md.
enum class Outcome {
    Fine = 0,
    CommandFailed = 1,
    BadUsage = 2,
    NotStarted = 3,
    ProgramFailed = 4,
    TimedOut = 5
};

// Whatever cannot be parsed is invalid, unless its parser has named a kind.
inline Error asInvalid(Error error) {
    error.kind = error.kind == ErrorKind::Failed ? ErrorKind::Invalid : error.kind;
    return error;
}

class Session {
public:
    Session(io::Loop& loop, Options options, Emit emit);
    ~Session();

    // False if the job did not start; an error notice has said why. True once it is attached.
    Task<bool> start();

    // `text` is what the user typed. A request that could not be parsed gets its failed result in turn.
    Task<event::CommandResult> execute(Result<Request> request, std::string text);
    // Ctrl-C: the current command stops waiting, and the ranks that it was running are interrupted.
    void breakOff();
    // When every rank has exited, lets the launcher or script finish, as it would without a debugger.
    Task<> awaitLauncher();

    // It goes ahead of the requests that wait, and does not disturb a `continue` or `wait` in progress.
    // The suspects' variables are sure to be read. Nothing if no rank lives.
    Task<std::optional<Snapshot>> snapshot(Occasion occasion, RankSet suspects);
    [[nodiscard]] Standing standing() const;
    void setTimeout(std::optional<io::Duration> timeout);
    // The launcher's output as it would be without a debugger. Output events come all the same.
    void tapLauncher(Emit tap);

    // Ends the job and gives every waiting request its result.
    Task<Outcome> close();
    // `quit` has been carried out, or the job did not start: the front end should call close().
    [[nodiscard]] bool over() const;
    [[nodiscard]] bool idle() const { return queue_.empty(); }
    [[nodiscard]] RankSet focus() const;
    [[nodiscard]] bool anyRankLives() const;

private:
    struct Queued {
        Result<Request> request;
        std::string text;
        Promise<event::CommandResult> result;
        Cancellation cancellation;
    };

    Task<> work();
    Task<event::CommandResult> carryOut(Request request, Cancellation cancellation);
    Task<event::CommandResult> carryOutAtOnce(Request request, std::string text);
    Task<Result<>> quit(command::Quit how, WaitLimit limit);
    Task<Result<>> awaitJob(Command command, WaitLimit limit);
    void cancelOvertaken();
    void renewCancellations();

    std::unique_ptr<Engine> engine_;
    std::deque<Queued> queue_; // the first is being carried out
    bool working_ = false;
    bool occupied_ = false; // by a snapshot, or by a command that does more than wait
    int snapshotsWanted_ = 0;
    bool brokenOff_ = false;
    bool quit_ = false;
    bool detach_ = false;
};

} // namespace rankdbg::session
