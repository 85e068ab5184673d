// The window's side of a debugging session. It owns the connection and the picture of the job; every
// dock reads the picture, listens to these signals and sends its requests through here.
#pragma once

#include "gui/client/connection.hpp"
#include "gui/client/job_picture.hpp"

namespace rankdbg::gui {

// Idle -> Starting -> Debugging -> Ending -> Ended. Steps can be skipped, and Ended can start again.
// A restart goes from Debugging back to Starting.
enum class Phase { Idle, Starting, Debugging, Ending, Ended };

// A request, or the lines of a script.
using Order = std::variant<Request, std::string>;

class Session : public QObject {
    Q_OBJECT
public:
    explicit Session(std::string rankdbg);

    // Ends the job that is being debugged, if any, and then starts this one.
    void start(const Launch& launch);
    // In the same allocation while there is one, and otherwise as a new job.
    void runAgain();
    void end();
    // Leaves the job running. If the session refuses, it goes on.
    void detach();

    // Something that the user asked for. A failure becomes a notice.
    void perform(const Request& request, QObject* receiver = nullptr, Connection::Reply reply = {});
    // The caller deals with failure. There is no reply once `receiver` is gone.
    void ask(const Request& request, QObject* receiver, Connection::Reply reply);
    // The same, for a result that is worked on in the background.
    void askShared(const Request& request, QObject* receiver, Connection::SharedReply reply);

    // For what may never end, such as a call of the program's function. Requests run in order, so the others
    // wait for it until `pause` gives it up.
    void order(const Order& order, QObject* receiver, Connection::SharedReply reply);
    // Interrupts the ranks in focus, and gives up the request under way.
    void pause();
    void setFocus(const RankSet& ranks);
    void setCurrent(Rank rank);
    void watch(const QString& expression);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool alive() const { return phase_ != Phase::Idle && phase_ != Phase::Ended; }
    // Whether there are ranks to take requests.
    [[nodiscard]] bool debugging() const;
    // Whether they can be moved, which those of core files and of a report cannot.
    [[nodiscard]] bool controlling() const;
    // Whether an order has gone unanswered for long enough to tell the user.
    [[nodiscard]] bool heldUp() const { return orders_ > 0 && !patience_.isActive(); }
    [[nodiscard]] bool endedByUser() const { return endedByUser_; }
    [[nodiscard]] bool detached() const { return detached_; }
    [[nodiscard]] const JobPicture& picture() const { return picture_; }
    [[nodiscard]] const std::shared_ptr<const WatchTable>& watches() const { return watches_; }
    // Each group's value is its name.
    [[nodiscard]] const Answers& groups() const { return groups_; }
    // A set as typed, `all` or a group's name.
    [[nodiscard]] Result<RankSet> ranksNamed(const std::string& typed) const;
    [[nodiscard]] const Launch& launch() const { return launch_; }
    [[nodiscard]] qint64 processId() const { return connection_.processId(); }

Q_SIGNALS:
    void began(bool restart); // a new run: forget the old one
    void received(const rankdbg::Event& event);
    void ready();
    void progressed(); // the phase, the job's state or the count of attached ranks
    void ranksChanged();
    void settingsChanged();
    void breakpointsChanged();
    void watchesChanged();
    void groupsChanged();
    void currentMoved();
    void performing();
    void heldUpChanged();
    void scriptAnswered(const rankdbg::gui::SharedResult& result);
    void notice(rankdbg::Severity severity, const QString& message);

private:
    // A burst of events costs the views one update.
    struct News {
        bool ready, progress, ranks, settings, breakpoints, watches, current;
    };

    void beginRun(bool restart);
    void receive(const Event& event);
    void publish();
    void announce(const Event& event);
    void readGroups();
    void countOrders(int unanswered);
    void report(Severity severity, const QString& message);
    void closed(const QString& how);
    void enter(Phase phase);

    std::string rankdbg_;
    Launch launch_;
    std::optional<Launch> next_;
    Phase phase_ = Phase::Idle;
    JobPicture picture_;
    std::shared_ptr<const WatchTable> watches_ = std::make_shared<WatchTable>();
    Answers groups_;
    News news_{};
    int orders_ = 0; // unanswered
    QTimer patience_;
    bool endedByUser_ = false;
    bool detached_ = false;
    bool explained_ = false; // an error has been shown since the start
    Connection connection_;
};

} // namespace rankdbg::gui
