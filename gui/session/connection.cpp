#include "gui/client/connection.hpp"

#include "api/json.hpp"
#include "gui/client/background.hpp"

#include <QElapsedTimer>
#include <unistd.h>

namespace rankdbg::gui {

Connection::Connection() {
    decoder_.setMaxThreadCount(1);
    delivery_.setSingleShot(true);
    connect(&delivery_, &QTimer::timeout, this, &Connection::deliver);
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
    decoder_.clear();
    decoder_.waitForDone();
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

void Connection::send(const Request& request, SharedReply reply) {
    write(encodeRequest(nextId_, request), std::move(reply));
}

void Connection::sendScript(const std::string& lines, SharedReply reply) {
    write(encodeRequest(nextId_, lines), std::move(reply));
}

void Connection::write(const std::string& line, SharedReply reply) {
    if (writable_) {
        replies_[nextId_++] = std::move(reply);
        process_.write(QByteArray::fromStdString(line + '\n'));
    }
}

void Connection::close() {
    if (writable_) {
        send({command::Quit{}}, {});
        writable_ = false;
        process_.closeWriteChannel();
    }
}

void Connection::readEvents() {
    decoder_.start([this, bytes = process_.readAllStandardOutput()] { decode(bytes); });
}

void Connection::decode(const QByteArray& bytes) {
    constexpr std::size_t largeLine = 20'000;
    yieldToTheWindow();
    std::vector<Incoming> decoded;
    std::size_t start = 0;
    auto end = unfinished_.size();
    unfinished_.append(bytes.constData(), bytes.size());
    for (end = unfinished_.find('\n', end); end != std::string::npos; end = unfinished_.find('\n', start)) {
        const auto line = std::string_view(unfinished_).substr(start, end - start);
        start = end + 1;
        // $rank has a group for every rank at every stop, and says nothing new.
        if (line.starts_with(R"({"type":"watch","number":0,)")) {
            continue;
        }
        // A login script's greeting, or an event of a newer rankdbg, is no reason to stop.
        if (auto event = decodeEvent(line)) {
            auto watches = watches_.apply(*event);
            decoded.push_back({line.size() > largeLine ? shareLarge(std::move(*event))
                                                       : std::make_shared<const Event>(std::move(*event)),
                               std::move(watches)});
        }
    }
    unfinished_.erase(0, start);
    handOver(std::move(decoded));
}

void Connection::handOver(std::vector<Incoming> decoded) {
    if (!decoded.empty()) {
        QMetaObject::invokeMethod(this, [this, decoded = std::move(decoded)] {
            incoming_.insert(incoming_.end(), decoded.begin(), decoded.end());
            delivery_.start(0);
        });
    }
}

void Connection::deliver() {
    constexpr int shareMs = 5;
    QElapsedTimer spent;
    for (spent.start(); !incoming_.empty() && spent.elapsed() < shareMs;) {
        const auto next = std::move(incoming_.front());
        incoming_.pop_front();
        if (!next.event) {
            replies_.clear();
            Q_EMIT closed(next.end);
        } else if (const auto* result = std::get_if<event::CommandResult>(next.event.get())) {
            Q_EMIT paused();
            if (!result->id) {
                Q_EMIT scriptAnswered(SharedResult(next.event, result));
            } else if (auto reply = replies_.extract(*result->id); reply && reply.mapped()) {
                reply.mapped()(SharedResult(next.event, result));
            }
        } else {
            Q_EMIT received(*next.event);
        }
        if (next.watches) {
            Q_EMIT watchesChanged(next.watches);
        }
    }
    Q_EMIT paused();
    if (!incoming_.empty()) {
        delivery_.start(0);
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
    decoder_.start([this, how] { // behind the last events
        unfinished_.clear();
        watches_ = {};
        handOver({{.end = how}});
    });
}

} // namespace rankdbg::gui
