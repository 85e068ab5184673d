// The window's side of a debugging session. It owns the process and the client; every dock reads the job,
// listens to these signals and sends its requests through here.
#pragma once

#include "client/client.hpp"
#include "gui/session/current_rank.hpp"
#include "gui/session/plan.hpp"
#include "gui/session/program_files.hpp"

namespace rankdbg::gui {

// Idle -> Prepared -> Starting -> Debugging -> Ending -> Ended. Steps can be skipped, and Ended can start
// again. A restart goes from Debugging back to Starting.
enum class Phase { Idle, Prepared, Starting, Debugging, Ending, Ended };

// What the user typed: a request, or the lines of a script.
using UserCommand = std::variant<Request, std::string>;

class Session : public QObject {
    Q_OBJECT
public:
    using Handler = std::function<void(const event::CommandResult&)>;

    explicit Session(std::string rankdbg);
    ~Session() override;

    // Ends the job that is being debugged, if any, and then starts this one.
    void start(const Launch& launch);
    // The same, but only opens its program, so that the user can read it and set breakpoints.
    void prepare(const Launch& launch);
    // In the same allocation while there is one, and otherwise as a new job.
    void runAgain();
    void end();
    // Ends the program, and keeps the allocation.
    void kill();
    // Leaves the job running. If the session refuses, it goes on.
    void detach();

    // Something that the user asked for. A failure becomes a notice.
    void perform(const Request& request, QObject* receiver = nullptr, Handler reply = {});
    // While breakpoints are being set for the user, a run that would pass them waits.
    void holdRuns(bool held);
    // The caller deals with failure. There is no reply once `receiver` or the session is gone.
    void ask(const Request& request, QObject* receiver, Handler reply);
    template <class Kind>
    void ask(Kind command, const client::RankChoice& ranks, QObject* receiver,
             client::ReplyHandler<Kind> reply) {
        askShared({std::move(command), ranks.text}, receiver, client::withReply<Kind>(std::move(reply)));
    }
    // Nor is there a reply if one of the ranks has moved meanwhile.
    void askAtStop(Command command, const RankSet& ranks, QObject* receiver, client::ResultHandler reply);
    // As `ask`, for a result that is worked on in the background.
    void askShared(const Request& request, QObject* receiver, client::ResultHandler reply);

    // For what may never end, such as a call of the program's function. Requests run in order, so the others
    // wait for it until `pause` gives it up.
    void execute(const UserCommand& typed, QObject* receiver, client::ResultHandler reply);
    // Interrupts the ranks in focus, and gives up the request under way.
    void pause();
    // For ssh's question. Without a text, the user gives up the connection.
    void answer(int number, std::optional<std::string> text);
    void setFocus(const RankSet& ranks);
    void setCurrent(Rank rank);
    void watch(const QString& expression, bool calls = false);

    // The user has found a file that had moved.
    void locate(const std::string& builtPath, const std::string& foundPath);
    ProgramFiles& files() { return files_; }
    // While no rank lives, breakpoints and watches go into a plan. It is there once it was set or changed.
    [[nodiscard]] bool planning() const;
    [[nodiscard]] const std::optional<Plan>& plan() const { return plan_; }
    void setPlan(std::optional<Plan> plan);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool alive() const {
        return phase_ != Phase::Idle && phase_ != Phase::Prepared && phase_ != Phase::Ended;
    }
    // Whether there are ranks to take requests.
    [[nodiscard]] bool debugging() const;
    // Whether they can be moved, which those of core files and of a report cannot.
    [[nodiscard]] bool controlling() const;
    [[nodiscard]] bool takesBreakpoints() const { return controlling() || planning(); }
    [[nodiscard]] bool takesWatches() const { return debugging() || planning(); }
    // Whether a command of the user's has gone unanswered for long enough to tell the user.
    [[nodiscard]] bool heldUp() const { return executing_ > 0 && !patience_.isActive(); }
    [[nodiscard]] bool endedByUser() const { return endedByUser_; }
    [[nodiscard]] bool detached() const { return detached_; }
    [[nodiscard]] const client::Job& job() const { return client_.job(); }
    [[nodiscard]] std::optional<Rank> current() const { return current_.rank(); }
    // The current rank's stop and all the ranks that share it, if it is stopped.
    [[nodiscard]] const Group<client::RunState>* currentStop() const;
    // The stopped ranks whose values are worth comparing unasked: the current one, and the focus if it is
    // small.
    [[nodiscard]] RankSet inspected() const;
    [[nodiscard]] const std::shared_ptr<const client::WatchTable>& watches() const {
        return plan_ ? plannedWatches_ : watches_;
    }

    [[nodiscard]] const Groups<Label>& groups() const { return groups_; }
    // A set as typed, `all` or a group's name.
    [[nodiscard]] Result<RankSet> ranksNamed(const std::string& typed) const;
    [[nodiscard]] const Launch& launch() const { return launch_; }
    [[nodiscard]] qint64 processId() const { return process_.processId(); }

Q_SIGNALS:
    void began(bool restart); // a new run: forget the old one
    void received(const rankdbg::Event& event);
    void ready();
    void progressed(); // the phase, the job's state or the count of attached ranks
    void ranksChanged();
    void settled(); // all that goes with the latest stops has come
    void settingsChanged();
    void breakpointsChanged();
    void watchesChanged();
    void groupsChanged();
    void currentMoved();
    void performing();
    void heldUpChanged();
    void scriptAnswered(const rankdbg::client::SharedResult& result);
    void notice(rankdbg::Severity severity, const QString& message);

private:
    // A burst of events costs the views one update.
    struct News {
        bool ready, progress, ranks, settled, settings, breakpoints, watches, current;
    };

    void open(const Launch& launch, bool started);
    void beginRun(bool restart, Phase phase = Phase::Starting);
    void showBreakpoints(std::vector<BreakpointInfo> breakpoints);
    void receive(const std::shared_ptr<const Event>& event);
    void note(const Event& event);
    void publish();
    void quit();
    void readGroups();
    void countExecuting(int unanswered);
    void report(Severity severity, const QString& message);
    void closed(const QString& how);
    void enter(Phase phase);

    std::string rankdbg_;
    Launch launch_;
    std::optional<std::pair<Launch, bool>> next_; // and whether to start it
    Phase phase_ = Phase::Idle;
    CurrentRank current_;
    std::shared_ptr<const client::WatchTable> watches_ = std::make_shared<client::WatchTable>();
    std::optional<Plan> plan_;
    std::shared_ptr<const client::WatchTable> plannedWatches_;
    std::shared_ptr<const client::WatchTable> lastWatches_;
    std::vector<BreakpointInfo> inSession_; // which the plan hides
    RankSet lastRanks_;                     // of the run before a restart
    Groups<Label> groups_;
    News news_{};
    int executing_ = 0; // the user's commands that have no answer yet
    QTimer patience_;
    bool endedByUser_ = false;
    bool detached_ = false;
    bool killing_ = false;
    std::optional<std::vector<std::function<void()>>> heldRuns_;
    bool greeted_ = false;
    bool explained_ = false; // an error has been shown since the start
    ServeProcess process_;
    client::Client client_;
    ProgramFiles files_;
};

} // namespace rankdbg::gui
