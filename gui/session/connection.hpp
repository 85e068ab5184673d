// Owns one `rankdbg serve` process at a time and speaks JSON Lines with it. Lines are decoded on a thread
// of their own and handed over a few milliseconds' worth at a time, so no answer or flood stalls the window.
#pragma once

#include "api/commands.hpp"
#include "gui/client/launch.hpp"
#include "gui/client/watch_table.hpp"

#include <QProcess>
#include <QThreadPool>
#include <QTimer>
#include <deque>
#include <functional>

namespace rankdbg::gui {

using SharedResult = std::shared_ptr<const event::CommandResult>;

class Connection : public QObject {
    Q_OBJECT
public:
    using Reply = std::function<void(const event::CommandResult&)>;
    using SharedReply = std::function<void(const SharedResult&)>;

    Connection();
    ~Connection() override;

    void open(const Words& command, const std::string& folder);
    // The reply is called at most once: never if serve ends first.
    void send(const Request& request, SharedReply reply);
    // A word of scripts, or a block with its lines. They have no typed form.
    void sendScript(const std::string& lines, SharedReply reply);
    // Asks serve to end the job and exit. It is never killed, since it may be waiting for the scheduler.
    void close();
    [[nodiscard]] qint64 processId() const { return process_.processId(); }

Q_SIGNALS:
    void received(const rankdbg::Event& event);
    void watchesChanged(const std::shared_ptr<const rankdbg::gui::WatchTable>& table);
    void scriptAnswered(const rankdbg::gui::SharedResult& result); // a command inside a block, or of -ex
    void paused();                        // after a run of events, and before each reply
    void complained(const QString& line); // on standard error
    void closed(const QString& how);      // such as "exited with status 3"

private:
    struct Incoming {
        std::shared_ptr<const Event> event;
        std::shared_ptr<const WatchTable> watches;
        QString end; // instead of an event: how the process ended
    };

    void write(const std::string& line, SharedReply reply);
    void readEvents();
    void readComplaints();
    void finish(const QString& how);
    void deliver();
    // On the decoder's thread.
    void decode(const QByteArray& bytes);
    void handOver(std::vector<Incoming> decoded);

    QProcess process_;
    std::map<std::int64_t, SharedReply> replies_;
    std::int64_t nextId_ = 1;
    bool writable_ = false;
    std::deque<Incoming> incoming_;
    QTimer delivery_;

    // Only the decoder's thread touches these two.
    std::string unfinished_;
    WatchTableBuilder watches_;
    QThreadPool decoder_;
};

} // namespace rankdbg::gui
