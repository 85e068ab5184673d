#include "gui/client/connection.hpp"

#include "model/json.hpp"

#include <unistd.h>

namespace rankdbg::gui {

Connection::Connection() {
    // Ctrl-C in the terminal must reach only us: an ssh that died of it could not report the job's end.
    process_.setChildProcessModifier([] { ::setsid(); });
    connect(&process_, &QProcess::readyReadStandardOutput, this, &Connection::readEvents);
    connect(&process_, &QProcess::readyReadStandardError, this, &Connection::readComplaints);
    connect(&process_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        readEvents();
        readComplaints();
        finish(status == QProcess::NormalExit ? QString("exited with status %1").arg(code) : "was killed");
    });
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            Q_EMIT complained("Cannot run " + process_.program() + ": " + process_.errorString());
            finish("did not start");
        }
    });
}

Connection::~Connection() {
    // QProcess's own destructor would kill serve.
    process_.disconnect(this);
    close();
    process_.waitForFinished(-1);
}

void Connection::open(const Words& command, const std::string& folder) {
    QStringList words;
    for (const auto& word : command) {
        words.append(QString::fromStdString(word));
    }
    writable_ = true;
    process_.setWorkingDirectory(QString::fromStdString(folder));
    process_.start(words.front(), words.mid(1));
}

void Connection::send(const Request& request, Reply reply) {
    if (!writable_) {
        return;
    }
    const auto id = nextId_++;
    replies_[id] = std::move(reply);
    process_.write(QByteArray::fromStdString(encodeRequest(id, request) + '\n'));
}

void Connection::close() {
    if (writable_) {
        send({command::Quit{}}, {});
        writable_ = false;
        process_.closeWriteChannel();
    }
}

void Connection::readEvents() {
    while (process_.canReadLine()) {
        // A login script's greeting, or an event of a newer rankdbg, is no reason to stop.
        const auto event = decodeEvent(process_.readLine().toStdString());
        if (!event) {
            continue;
        }
        const auto* result = std::get_if<event::CommandResult>(&*event);
        if (result == nullptr) {
            Q_EMIT received(*event);
        } else if (auto reply = replies_.extract(result->id.value_or(0)); reply && reply.mapped()) {
            reply.mapped()(*result);
        }
    }
}

void Connection::readComplaints() {
    const bool last = process_.state() == QProcess::NotRunning;
    QStringList lines;
    process_.setReadChannel(QProcess::StandardError);
    while (process_.canReadLine() || (last && process_.bytesAvailable() > 0)) {
        lines.append(QString::fromUtf8(process_.readLine()).trimmed());
    }
    process_.setReadChannel(QProcess::StandardOutput);
    lines.removeAll(QString());
    for (const auto& line : lines) {
        Q_EMIT complained(line);
    }
}

void Connection::finish(const QString& how) {
    writable_ = false;
    replies_.clear();
    Q_EMIT closed(how);
}

} // namespace rankdbg::gui
