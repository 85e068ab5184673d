#include "gui/launch/stored.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>

namespace rankdbg::gui {
namespace {

constexpr int version = 2;

LaunchForm readForm(const QSettings& settings) {
    LaunchForm form;
    for (const auto& [name, field] : formFields()) {
        form.*field = settings.value(name, form.*field).toString();
    }
    return form;
}

void write(const QList<RecentSession>& sessions) {
    QSettings settings;
    settings.remove("recent");
    settings.beginWriteArray("recent");
    for (int at = 0; at < sessions.size(); ++at) {
        settings.setArrayIndex(at);
        settings.setValue("title", sessions[at].title);
        settings.setValue("when", sessions[at].when.toString(Qt::ISODate));
        for (const auto& [name, field] : formFields()) {
            if (sessions[at].form.*field != LaunchForm().*field) {
                settings.setValue(name, sessions[at].form.*field);
            }
        }
    }
    settings.endArray();
}

// A key for any text: a slash would start a group.
QString settingsKey(const std::string& text) {
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha1).toHex();
}

QString mappingsKey(const std::string& host) {
    return "sources/" + (host.empty() ? "here" : settingsKey(host));
}

} // namespace

QStringList openTabs(const std::string& program) {
    return QSettings().value(groupOfProgram(program) + "/tabs").toStringList();
}

void rememberTabs(const std::string& program, const QStringList& tabs) {
    if (!program.empty() && tabs != openTabs(program)) {
        QSettings().setValue(groupOfProgram(program) + "/tabs", tabs);
    }
}

QString groupOfProgram(const std::string& program) {
    return "programs/" + settingsKey(program);
}

void upgradeSettings() {
    QSettings settings;
    if (settings.value("version", 1).toInt() >= version) {
        return;
    }
    settings.setValue("version", version);
    // Version 1 had one form, whose mode followed from its scheduler.
    settings.beginGroup("launch");
    if (!settings.childKeys().isEmpty()) {
        auto form = readForm(settings);
        form.mode = form.scheduler.isEmpty() ? "run" : "submit";
        form.scheduler = form.scheduler.isEmpty() ? "auto" : form.scheduler;
        form.starter = settings.value("wholeLine").toBool() ? "line" : "program";
        write({{form, form.starter == "line" ? form.line : form.program.section('/', -1), {}}});
    }
}

QList<RecentSession> recentSessions() {
    QSettings settings;
    QList<RecentSession> sessions;
    const int count = settings.beginReadArray("recent");
    for (int at = 0; at < count; ++at) {
        settings.setArrayIndex(at);
        sessions.append({readForm(settings), settings.value("title").toString(),
                         QDateTime::fromString(settings.value("when").toString(), Qt::ISODate)});
    }
    settings.endArray();
    return sessions;
}

void rememberSession(LaunchForm form, const QString& title) {
    constexpr qsizetype mostSessions = 20;
    // The next window may be started in another folder, where a relative path means something else.
    if (form.host.trimmed().isEmpty() && !form.folder.startsWith('~')) {
        form.folder = QDir(form.folder.trimmed()).absolutePath();
    }
    auto sessions = recentSessions();
    sessions.removeIf([&](const RecentSession& session) { return session.form == form; });
    sessions.prepend({form, title, QDateTime::currentDateTime()});
    write(sessions.mid(0, mostSessions));
}

void forgetSession(qsizetype position) {
    auto sessions = recentSessions();
    if (position >= 0 && position < sessions.size()) {
        sessions.removeAt(position);
        write(sessions);
    }
}

std::vector<SourceMove> movedSources(const std::string& host) {
    std::vector<SourceMove> moves;
    const auto pairs = QSettings().value(mappingsKey(host)).toStringList();
    for (qsizetype at = 0; at + 1 < pairs.size(); at += 2) {
        moves.emplace(moves.begin(), pairs[at].toStdString(), pairs[at + 1].toStdString());
    }
    return moves;
}

SourceMove rememberSource(const std::string& host, const std::string& compiledPath,
                          const std::string& foundPath) {
    constexpr qsizetype mostPairs = 50;
    auto from = QString::fromStdString(compiledPath).split('/');
    auto to = QString::fromStdString(foundPath).split('/');
    // What is left before their common end is the folder that moved.
    while (from.size() > 1 && to.size() > 1 && from.back() == to.back()) {
        from.removeLast();
        to.removeLast();
    }
    QSettings settings;
    const auto pairs =
        QStringList{from.join('/'), to.join('/')} + settings.value(mappingsKey(host)).toStringList();
    settings.setValue(mappingsKey(host), pairs.mid(0, 2 * mostPairs));
    return {pairs[0].toStdString(), pairs[1].toStdString()};
}

} // namespace rankdbg::gui
