// A front end's side of the protocol. It matches results to requests, and keeps the Job up to date.
// It serves one session at a time, and every request ends exactly once.
#pragma once

#include "client/job.hpp"
#include "client/results.hpp"
#include "client/transport.hpp"

namespace rankdbg::client {

class Client {
public:
    struct Listener {
        // The Job already has the event. A result comes here too, before its request's handler has it.
        std::function<void(const Event&)> onEvent;
        // The session never says when a stop is complete, so the front end should show this and end it.
        std::function<void(const std::string& advice)> onTooOld;
    };

    Client(Transport& transport, Listener listener) : transport_(transport), listener_(std::move(listener)) {}

    // The transport leads to a new session, of whose job nothing is known yet.
    void opened();
    void receive(const std::shared_ptr<const Event>& event);
    // The session has gone. The Job stays as it last was.
    void closed();

    // Asks the session to end the job now.
    void quit();
    // The session then ends by itself, after a moment for the launcher's last output.
    void hangUp();

    // The session answers in order. A request that it cannot answer any more gets an error without an id.
    void send(const Request& request, ResultHandler handler = {});
    template <class Kind>
    void send(Kind command, const RankChoice& ranks, ReplyHandler<Kind> handler) {
        send({std::move(command), ranks.text}, withReply<Kind>(std::move(handler)));
    }
    // For the words of scripts, which have no typed form.
    void sendText(std::string_view lines, ResultHandler handler);
    // Asks about the stop that these ranks are at. If one of them moves before the result has come, the
    // result is dropped and `onStale` is called in the handler's place.
    void sendAtStop(Command command, const RankSet& ranks, const Viewpoint& at, ResultHandler handler,
                    std::function<void()> onStale = {});

    // For a Question. Without a text, the user gives up the connection.
    void answer(int number, std::optional<std::string> text);

    // Resumes ranks, and counts them as running from now on. The session announces the stop again of any rank
    // that refuses.
    void continueAtOnce(const RankSet& ranks);
    // The program is starting again, so its ranks are forgotten.
    void beginRestart();

    // For a front end that keeps breakpoints of its own while no rank lives.
    void showBreakpoints(std::vector<BreakpointInfo> breakpoints) {
        job_.breakpoints = std::move(breakpoints);
    }

    // Takes the stops of a `state`, after the rules for finding sources have changed.
    void renameStops(const Groups<Stop>& stops);

    [[nodiscard]] const Job& job() const { return job_; }

private:
    struct Pending {
        ResultHandler handler;
        RankSet stopped; // the ranks whose stop it asks about
        std::function<void()> onStale;
        bool stale = false;
    };

    void write(const std::string& line, Pending pending);
    void apply(const Event& event);
    void markStale(const RankSet& moved);
    void checkRelease();

    Transport& transport_;
    Listener listener_;
    Job job_;
    std::map<std::int64_t, Pending> pending_;
    std::int64_t lastId_ = 0;
    bool writable_ = false;
    std::optional<std::int64_t> releaseCheck_; // the id of that request, once it is sent
};

} // namespace rankdbg::client
