#include "gui/session/serve_process.hpp"

#include "gui/session/background.hpp"

#include <QElapsedTimer>
#include <unistd.h>

namespace rankdbg::gui {

ServeProcess::ServeProcess() : watches_(runInBackground) {
    decoderThread_.setMaxThreadCount(1);
    delivery_.setSingleShot(true);
    connect(&delivery_, &QTimer::timeout, this, &ServeProcess::deliver);
    // Ctrl-C in the terminal must reach only us: an ssh that died of it could not report the job's end.
    process_.setChildProcessModifier([] { ::setsid(); });
    connect(&process_, &QProcess::readyReadStandardOutput, this, &ServeProcess::readEvents);
    connect(&process_, &QProcess::readyReadStandardError, this, &ServeProcess::readComplaints);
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

ServeProcess::~ServeProcess() {
    // QProcess's own destructor would kill serve.
    process_.disconnect(this);
    closeInput();
    process_.waitForFinished(-1);
    decoderThread_.clear();
    decoderThread_.waitForDone();
}

void ServeProcess::open(const Words& command, const std::string& folder) {
    QStringList words;
    for (const auto& word : command) {
        words.append(QString::fromStdString(word));
    }
    writable_ = true;
    process_.setWorkingDirectory(QString::fromStdString(folder));
    process_.start(words.front(), words.mid(1));
}

void ServeProcess::write(std::string_view bytes) {
    if (writable_) {
        process_.write(bytes.data(), static_cast<qint64>(bytes.size()));
    }
}

void ServeProcess::closeInput() {
    if (std::exchange(writable_, false)) {
        process_.closeWriteChannel();
    }
}

void ServeProcess::readEvents() {
    decoderThread_.start([this, bytes = process_.readAllStandardOutput()] {
        yieldToTheWindow();
        prepare(decoder_.feed({bytes.constData(), static_cast<std::size_t>(bytes.size())}));
    });
}

void ServeProcess::prepare(std::vector<client::DecodedEvent> events) {
    constexpr std::size_t largeLine = 20'000;
    std::vector<Incoming> prepared;
    prepared.reserve(events.size());
    for (auto& [event, bytes] : events) {
        auto watches = watches_.apply(event);
        prepared.push_back({bytes > largeLine ? shareLarge(std::move(event))
                                              : std::make_shared<const Event>(std::move(event)),
                            std::move(watches)});
    }
    handOver(std::move(prepared));
}

void ServeProcess::handOver(std::vector<Incoming> prepared) {
    if (!prepared.empty()) {
        QMetaObject::invokeMethod(this, [this, prepared = std::move(prepared)] {
            incoming_.insert(incoming_.end(), prepared.begin(), prepared.end());
            delivery_.start(0);
        });
    }
}

void ServeProcess::deliver() {
    constexpr int shareMs = 5;
    QElapsedTimer spent;
    for (spent.start(); !incoming_.empty() && spent.elapsed() < shareMs;) {
        const auto next = std::move(incoming_.front());
        incoming_.pop_front();
        if (!next.event) {
            Q_EMIT closed(next.end);
        } else {
            Q_EMIT received(next.event);
        }
        if (next.watches) {
            Q_EMIT watchesChanged(next.watches);
        }
    }
    Q_EMIT batchEnded();
    if (!incoming_.empty()) {
        delivery_.start(0);
    }
}

void ServeProcess::readComplaints() {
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

void ServeProcess::finish(const QString& how) {
    writable_ = false;
    decoderThread_.start([this, how] { // behind the last events
        prepare(decoder_.finish());
        watches_ = client::WatchTableBuilder(runInBackground);
        handOver({{.end = how}});
    });
}

} // namespace rankdbg::gui
