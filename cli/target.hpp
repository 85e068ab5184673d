// What a front end debugs: a live job, or the report that one left.
#pragma once

#include "cli/options/arguments.hpp"
#include "session/session.hpp"

namespace rankdbg::cli {

// Where a target's news goes.
struct EventSink {
    session::Emit onEvent;
    std::function<void(const session::Snapshot&)> onSnapshot;
};

// How the front end's part went.
struct Ending {
    std::optional<int> signal;
    bool commandFailed = false;

    [[nodiscard]] int status(session::Outcome outcome) const {
        return signal ? 128 + *signal : std::max(static_cast<int>(outcome), commandFailed ? 1 : 0);
    }
};

// session.hpp explains the calls that are not explained here.
class Target {
public:
    virtual ~Target() = default;

    virtual Task<bool> start() = 0;
    virtual Task<event::CommandResult> execute(Result<Request> request, std::string text) = 0;
    // Without a file it goes to the reports, or else to the sink. Gives what to tell the user.
    virtual Task<Result<std::string>> snapshot(std::string file) = 0;
    // Gives the exit status.
    virtual Task<int> close(Ending ending) = 0;

    [[nodiscard]] virtual bool over() const = 0;
    [[nodiscard]] virtual RankSet focus() const = 0;
    [[nodiscard]] virtual session::Standing standing() const = 0;
    // Null for a report.
    virtual session::Session* live() { return nullptr; }
    virtual void setTimeout(std::optional<io::Duration> /*timeout*/) {}

    // For the reports: each command that the user gave, each result that was shown, each check of a script.
    virtual void commandEnded(const Request& /*request*/, const event::CommandResult& /*result*/) {}
    virtual void record(const Event& /*event*/) {}
    virtual void check(const std::string& /*command*/, const std::optional<std::string>& /*origin*/,
                       const event::CommandResult* /*result*/) {}
};

std::unique_ptr<Target> liveJob(io::Loop& loop, const Arguments& arguments, EventSink sink);
std::unique_ptr<Target> savedReport(io::Loop& loop, const Arguments& arguments, EventSink sink);

} // namespace rankdbg::cli
