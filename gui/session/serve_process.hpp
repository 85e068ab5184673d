// Owns one `rankdbg serve` process at a time. Its lines are decoded on a thread of their own and handed over
// a few milliseconds' worth at a time, so no answer or flood stalls the window.
#pragma once

#include "client/event_decoder.hpp"
#include "client/transport.hpp"
#include "client/watch_table.hpp"
#include "gui/launch/launch.hpp"

#include <QProcess>
#include <QThreadPool>
#include <QTimer>
#include <deque>

namespace rankdbg::gui {

class ServeProcess : public QObject, public client::Transport {
    Q_OBJECT
public:
    ServeProcess();
    // Waits for the process. It is never killed, since it may be waiting for the scheduler.
    ~ServeProcess() override;

    void open(const Words& command, const std::string& folder);
    void write(std::string_view bytes) override;
    void closeInput() override;
    [[nodiscard]] qint64 processId() const { return process_.processId(); }

Q_SIGNALS:
    void received(const std::shared_ptr<const rankdbg::Event>& event);
    void watchesChanged(const std::shared_ptr<const rankdbg::client::WatchTable>& table);
    void batchEnded();                    // the window is about to get its turn
    void complained(const QString& line); // on standard error
    void closed(const QString& how);      // such as "exited with status 3"

private:
    struct Incoming {
        std::shared_ptr<const Event> event;
        std::shared_ptr<const client::WatchTable> watches;
        QString end; // instead of an event: how the process ended
    };

    void readEvents();
    void readComplaints();
    void finish(const QString& how);
    void deliver();
    // On the decoder's thread.
    void prepare(std::vector<client::DecodedEvent> events);
    void handOver(std::vector<Incoming> prepared);

    QProcess process_;
    bool writable_ = false;
    std::deque<Incoming> incoming_;
    QTimer delivery_;

    // Only the decoder's thread touches these two.
    client::EventDecoder decoder_{client::EventDecoder::RankWatch::Skip};
    client::WatchTableBuilder watches_;
    QThreadPool decoderThread_;
};

} // namespace rankdbg::gui
