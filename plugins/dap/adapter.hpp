// One editor and one session. It routes the editor's requests and the session's events. The editor hears of
// stops only between requests, so a response always comes before the events that follow from it.
#pragma once

#include "dap/session/lifecycle.hpp"

namespace rankdbg::dap {

class Adapter {
public:
    // `defaults` has the remote settings of the command line.
    Adapter(io::Loop& loop, JobSettings defaults);

    void receive(Message message);
    // The editor has gone, or wants us gone.
    void leave();
    [[nodiscard]] bool finished() const { return leaving_ && !context_.session.isOpen(); }

private:
    [[nodiscard]] Result<> allows(const Arguments& arguments) const;
    void cancel(const Ticket& ticket, const request::Cancel& what);
    void endFor(const Ticket& ticket);
    void answerEnds();

    void heard(const Event& event);
    void track(const Event& event);
    void announce();
    void closed(const Exit& exit);

    Context context_;
    RequestQueue requests_;
    Lifecycle lifecycle_;
    bool leaving_ = false;
    bool settled_ = true;      // the job was, at the last event
    std::vector<Ticket> ends_; // requests that are answered when the job is gone
    io::Timer endTimer_;
};

} // namespace rankdbg::dap
