#include "gui/launch/probe.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <unistd.h>

namespace rankdbg::gui {
namespace {

void start(QProcess& process, const Words& command) {
    QStringList words;
    for (const auto& word : command) {
        words.append(QString::fromStdString(word));
    }
    // The ssh to a jump host is not in batch mode, and would ask at our terminal or in a dialog of its own.
    auto environment = QProcessEnvironment::systemEnvironment();
    environment.insert("SSH_ASKPASS_REQUIRE", "never");
    process.setProcessEnvironment(environment);
    process.setChildProcessModifier([] { ::setsid(); });
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(words.front(), words.mid(1));
}

QList<QJsonObject> linesOf(QProcess& process) {
    QList<QJsonObject> lines;
    for (const auto& line : process.readAllStandardOutput().split('\n')) {
        if (const auto object = QJsonDocument::fromJson(line).object();
            !object.isEmpty() && object["type"] != "hello") {
            lines.append(object);
        }
    }
    return lines;
}

QString complaintOf(QProcess& process) {
    if (process.error() == QProcess::FailedToStart) {
        return "Cannot run " + process.program() + ": " + process.errorString();
    }
    if (process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0) {
        return {};
    }
    const auto said = QString::fromUtf8(process.readAllStandardError()).remove("rankdbg: ").trimmed();
    if (process.program() == "ssh" &&
        (said.contains("Permission denied (") || said.contains("Host key verification failed"))) {
        return needsLogin;
    }
    return said.isEmpty() ? process.program() + " failed without a message." : said;
}

} // namespace

Result<ReadOptions> readOptions(const std::string& rankdbg, const Words& arguments) {
    QProcess process;
    start(process, commandFor({.arguments = arguments}, rankdbg, {"--read-options"}));
    process.waitForFinished();
    const auto lines = linesOf(process);
    if (lines.isEmpty()) {
        return fail(complaintOf(process).toStdString());
    }
    const auto& answer = lines.front();
    ReadOptions read{.action = answer["action"].toString().toStdString(),
                     .config = answer["config"].toString()};
    for (const auto& entry : answer["options"].toArray()) {
        const auto option = entry.toObject();
        read.options.push_back({option["name"].toString().toStdString(),
                                option.contains("value")
                                    ? std::optional(option["value"].toString().toStdString())
                                    : std::nullopt});
    }
    for (const auto& word : answer["words"].toArray()) {
        read.words.push_back(word.toString().toStdString());
    }
    return read;
}

Probe::~Probe() {
    drop();
    for (auto* process : findChildren<QProcess*>()) {
        process->waitForFinished();
    }
}

void Probe::ask(const Launch& launch, const std::string& option, Done done) {
    drop();
    auto* process = new QProcess(this);
    process_ = process;
    const auto finish = [this, process, done = std::move(done)] {
        process->deleteLater();
        if (process_ == process) {
            process_.clear();
            done(linesOf(*process), complaintOf(*process));
        }
    };
    connect(process, &QProcess::finished, this, finish);
    connect(process, &QProcess::errorOccurred, this, [finish](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            finish();
        }
    });
    process->setWorkingDirectory(launch.host.empty() ? QString::fromStdString(launch.folder) : QString());
    start(*process, commandFor(launch, rankdbg_, {"--json", option}));
}

void Probe::drop() {
    if (const auto process = std::exchange(process_, nullptr)) {
        process->kill();
    }
}

} // namespace rankdbg::gui
