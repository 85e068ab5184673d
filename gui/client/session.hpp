// The window's side of a debugging session. It owns the connection and the picture of the job; every
// dock reads the picture, listens to these signals and sends its requests through here.
#pragma once

#include "gui/client/connection.hpp"
#include "gui/client/job_picture.hpp"

namespace rankdbg::gui {

// Idle -> Starting -> Debugging -> Ending -> Ended. Steps can be skipped, and Ended can start again.
enum class Phase { Idle, Starting, Debugging, Ending, Ended };

class Session : public QObject {
    Q_OBJECT
public:
    explicit Session(std::string rankdbg);

    // Ends the job that is being debugged, if any, and then starts this one.
    void start(const Launch& launch);
    void end();

    // Something that the user asked for. A failure becomes a notice.
    void perform(const Request& request, QObject* receiver = nullptr, Connection::Reply reply = {});
    // The caller deals with failure. There is no reply once `receiver` is gone.
    void ask(const Request& request, QObject* receiver, Connection::Reply reply);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool alive() const { return phase_ != Phase::Idle && phase_ != Phase::Ended; }
    // Whether there are ranks to take requests.
    [[nodiscard]] bool debugging() const { return phase_ == Phase::Debugging && !picture_.jobEnded(); }
    [[nodiscard]] bool endedByUser() const { return endedByUser_; }
    [[nodiscard]] const JobPicture& picture() const { return picture_; }
    [[nodiscard]] const Launch& launch() const { return launch_; }
    [[nodiscard]] qint64 processId() const { return connection_.processId(); }

Q_SIGNALS:
    void began(); // a new job: forget the old one
    void received(const rankdbg::Event& event);
    void progressed(); // the phase, the job's state or the count of attached ranks
    void ranksChanged();
    void settingsChanged();
    void breakpointsChanged();
    void currentMoved();
    void performing();
    void notice(rankdbg::Severity severity, const QString& message);

private:
    void receive(const Event& event);
    void announce(const Event& event);
    void report(Severity severity, const QString& message);
    void closed(const QString& how);
    void enter(Phase phase);

    std::string rankdbg_;
    Launch launch_;
    std::optional<Launch> next_;
    Phase phase_ = Phase::Idle;
    JobPicture picture_;
    bool endedByUser_ = false;
    bool explained_ = false; // an error has been shown since the start
    Connection connection_;
};

} // namespace rankdbg::gui
