// What the window remembers from one run to the next, in Qt's settings. docs/gui.md lists the keys.
#pragma once

#include "gui/launch/launch_form.hpp"

#include <QDateTime>

namespace rankdbg::gui {

// Brings settings of an older version up to this one. Call it before anything reads them.
void upgradeSettings();

struct RecentSession {
    LaunchForm form;
    QString title;
    QDateTime when;
};
// The newest first.
QList<RecentSession> recentSessions();
void rememberSession(LaunchForm form, const QString& title);
void forgetSession(qsizetype position);

// From where sources were built to where the user has found them on that host.
using SourceMove = std::pair<std::string, std::string>;
// The oldest first.
std::vector<SourceMove> movedSources(const std::string& host);
SourceMove rememberSource(const std::string& host, const std::string& compiledPath,
                          const std::string& foundPath);

// A program's open files: each one's path and line, and last the position of the one in front.
QStringList openTabs(const std::string& program);
void rememberTabs(const std::string& program, const QStringList& tabs);

// The group of settings for what is remembered of a program.
QString groupOfProgram(const std::string& program);

} // namespace rankdbg::gui
