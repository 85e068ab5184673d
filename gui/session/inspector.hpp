// Keeps the stacks of all stopped ranks up to date, and tells the other views when to read their data
// again. A burst of stops costs one round of requests, and an answer about an earlier stop is dropped.
#pragma once

#include "gui/client/session.hpp"

namespace rankdbg::gui {

class Inspector : public QObject {
    Q_OBJECT
public:
    explicit Inspector(Session& session);

    // Selects a frame on these ranks. `depth` counts from the outermost frame, as the merged tree does.
    void selectFrame(const RankSet& ranks, int depth);
    // After a command that has selected another frame or thread: the source follows the current rank's.
    void followSelection();
    // After a command that may have changed values.
    void schedule();

    // Asks about the stop that is on the screen now. There is no reply if that has changed meanwhile.
    void ask(const Request& request, QObject* receiver, Connection::Reply reply);
    [[nodiscard]] const Answers& stacks() const { return stacks_; }

Q_SIGNALS:
    void stacksChanged();
    void settled(); // the ranks, the focus, the current rank or a frame has changed
    void frameSelected(const rankdbg::Place& place, const rankdbg::RankSet& ranks);

private:
    void refresh();
    void setStacks(Answers stacks);

    Session* session_;
    QTimer timer_;
    Answers stacks_;
    int generation_ = 0;
    bool stacksStale_ = false;
    bool following_ = false;
};

} // namespace rankdbg::gui
