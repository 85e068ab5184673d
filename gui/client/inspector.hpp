// Keeps the stacks of all stopped ranks and the locals of those in focus up to date. A burst of stops
// costs one round of requests, and an answer about an earlier stop is dropped.
#pragma once

#include "gui/client/session.hpp"

#include <QTimer>

namespace rankdbg::gui {

class Inspector : public QObject {
    Q_OBJECT
public:
    explicit Inspector(Session& session);

    // Selects a frame on these ranks. `depth` counts from the outermost frame, as the merged tree does.
    void selectFrame(const RankSet& ranks, int depth);

Q_SIGNALS:
    void stacksChanged(const rankdbg::Answers& stacks);
    void localsChanged(const std::vector<rankdbg::Variable>& variables);

private:
    void schedule();
    void refresh();
    void setStacks(Answers stacks);

    Session* session_;
    QTimer timer_;
    Answers stacks_;
    int generation_ = 0;
};

} // namespace rankdbg::gui
