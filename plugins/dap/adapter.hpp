// One editor and one session. Requests are carried out one at a time, and the editor hears of stops only
// between them, so a response always comes before the events that follow from it.
#pragma once

#include "dap/stops/stops.hpp"

#include <deque>

namespace rankdbg::dap {

enum class Phase { Uninitialized, Idle, Starting, Ready, Ending, Ended };

class Adapter {
public:
    // `defaults` has the remote settings of the command line.
    Adapter(io::Loop& loop, JobSettings defaults);

    void receive(Message message);
    // The editor has gone, or wants us gone.
    void leave();
    [[nodiscard]] bool finished() const { return leaving_ && !link.isOpen(); }

    void initialize(const request::Initialize& abilities);
    Task<Result<>> launch(Configuration wanted, bool attach);
    void configure();
    Result<> restart(std::optional<Configuration> wanted);
    // Cancels a job that was launched, and leaves one that was attached to.
    void end();
    // Shows the result of a script, or of a command in one.
    void report(const CommandResult& result);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool hasRanks() const { return phase_ == Phase::Ready && !job.live().empty(); }

    Editor editor;
    Link link;
    Job job;
    Sources sources;
    Frames frames{link, job};
    Breakpoints breakpoints{link, editor, job, frames, sources};
    Stops stops{link, editor, job, breakpoints};
    bool stepOneRank = false;
    int scriptsUnderWay = 0;
    // Some answers come as events. While a request waits for one, this takes it by returning true.
    std::function<bool(const Event&)> intercept;

private:
    struct Work {
        std::optional<Ticket> ticket; // absent for the adapter's own
        std::function<Task<Reply>()> run;
        Text typed;          // in the console, where a command may never end
        bool pauses = false; // so it must not wait behind one of those
    };

    void later(Task<> (Adapter::*step)());
    Task<> work();
    void announce();
    [[nodiscard]] Result<> allows(const Arguments& arguments) const;
    void cancel(const Ticket& ticket, const request::Cancel& what);
    void breakOff();
    void endFor(const Ticket& ticket);
    void answerEnds();
    void offerConfiguration();

    Result<Words> adopt(Configuration wanted, bool attach);
    Task<Result<>> open();
    Task<> begin();
    Task<> runAgain();
    void heard(const Event& event);
    void show(const Event& event);
    void complained(const std::string& text, const char* category);
    void ranksEnded();
    void closed(const Exit& exit);

    io::Loop& loop_;
    JobSettings defaults_;
    Configuration configuration_;
    Words command_;     // of the session that is wanted
    Words openCommand_; // of the one that runs
    bool attached_ = false;
    Phase phase_ = Phase::Uninitialized;
    bool offered_ = false;    // the `initialized` event has been sent
    bool configured_ = false; // configurationDone has come
    bool begun_ = false;      // this run's first stop has been dealt with
    bool jobEnded_ = false;   // and its allocation with it
    bool leaving_ = false;

    std::deque<Work> queue_;
    bool working_ = false;
    std::optional<Ticket> current_;
    Text typed_;                                // the current request's, if it is the console's
    bool cancelled_ = false;                    // the editor no longer wants it
    std::optional<Promise<Result<>>> accepted_; // the session has yet to accept the configuration
    std::optional<Promise<>> replaced_;         // the session is ending, to make way for another
    std::vector<Ticket> ends_;                  // requests that are answered when the job is gone
    Words complaints_;
    std::string jobLine_;
    io::Timer offerTimer_{loop_};
    io::Timer acceptTimer_{loop_};
    io::Timer endTimer_{loop_};
    io::Timer slowTimer_{loop_};
    io::Timer breakOffTimer_{loop_};
};

} // namespace rankdbg::dap
