// Keeps the stacks of all stopped ranks up to date, and tells the other views when to read their data
// again: once a stop has settled, so that it costs one round of requests.
#pragma once

#include "gui/session/session.hpp"

namespace rankdbg::gui {

class Inspector : public QObject {
    Q_OBJECT
public:
    explicit Inspector(Session& session);

    // Selects a frame on these ranks. `depth` counts from the outermost frame, as the merged tree does.
    void selectFrame(const RankSet& ranks, int depth);
    // So many frames outwards, on the ranks that stand where the current rank does.
    void moveFrame(int up);
    // After a command that has selected another frame or thread: the source follows the current rank's.
    void followSelection();
    // After a command that may have changed values.
    void schedule();

    // Asks about what is on the screen now. There is no reply if one of the ranks moves meanwhile, or if the
    // views are due to read their data again.
    template <class Kind>
    void ask(Kind command, const RankSet& ranks, QObject* receiver, client::ReplyHandler<Kind> handler) {
        askForView(std::move(command), ranks, receiver, client::withReply<Kind>(std::move(handler)));
    }
    [[nodiscard]] const Answers<Backtrace>& stacks() const { return stacks_; }

Q_SIGNALS:
    void stacksChanged();
    void refreshDue(); // the ranks, the focus, the current rank or a frame has changed
    void frameSelected(const rankdbg::Place& place, const rankdbg::RankSet& ranks);

private:
    void askForView(Command command, const RankSet& ranks, QObject* receiver, client::ResultHandler handler);
    void refresh();
    void setStacks(Answers<Backtrace> stacks);

    Session* session_;
    QTimer timer_;
    Answers<Backtrace> stacks_;
    int generation_ = 0;
    bool stacksStale_ = false;
    bool following_ = false;
};

} // namespace rankdbg::gui
