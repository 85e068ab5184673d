// Owns one `rankdbg serve` process at a time and speaks JSON Lines with it.
#pragma once

#include "gui/client/launch.hpp"
#include "model/commands.hpp"
#include "model/events.hpp"

#include <QProcess>
#include <functional>
#include <map>

namespace rankdbg::gui {

class Connection : public QObject {
    Q_OBJECT
public:
    using Reply = std::function<void(const event::CommandResult&)>;

    Connection();
    ~Connection() override;

    void open(const Words& command, const std::string& folder);
    // The reply is called at most once: never if serve ends first.
    void send(const Request& request, Reply reply);
    // Asks serve to end the job and exit. It is never killed, since it may be waiting for the scheduler.
    void close();
    [[nodiscard]] qint64 processId() const { return process_.processId(); }

Q_SIGNALS:
    void received(const rankdbg::Event& event);
    void complained(const QString& line); // on standard error
    void closed(const QString& how);      // such as "exited with status 3"

private:
    void readEvents();
    void readComplaints();
    void finish(const QString& how);

    QProcess process_;
    std::map<std::int64_t, Reply> replies_;
    std::int64_t nextId_ = 1;
    bool writable_ = false;
};

} // namespace rankdbg::gui
