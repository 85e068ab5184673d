// The past of every watch and every traced value that is a number, since the run began.
#pragma once

#include "client/time_series.hpp"
#include "gui/session/session.hpp"

namespace rankdbg::gui {

class Histories : public QObject {
    Q_OBJECT
public:
    struct History {
        QString title;
        QString unit; // of its time: "stop" or "hit"
        client::TimeSeries series;
        int lastResume = -1; // of a watch: the one that its latest time belongs to
        std::shared_ptr<const client::WatchColumn> lastColumn;
    };
    // A watch's number and -1, or a tracepoint's number and the position of the expression.
    using Key = std::pair<int, int>;

    explicit Histories(Session& session);

    [[nodiscard]] const std::map<Key, History>& all() const { return all_; }

Q_SIGNALS:
    void changed();

private:
    void noteWatches();
    void noteTrace(const event::Trace& trace);

    Session* session_;
    std::map<Key, History> all_;
    std::map<BreakpointId, Words> traced_; // a tracepoint's last hits can come after its end
};

} // namespace rankdbg::gui
