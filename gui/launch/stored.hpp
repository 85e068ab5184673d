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

// Where a source file may be on that host: where it was compiled, then wherever its neighbours were found.
Words sourceCandidates(const std::string& host, const std::string& compiledPath);
void rememberSource(const std::string& host, const std::string& compiledPath, const std::string& foundPath);

// A key for any text: a slash would start a group.
QString settingsKey(const std::string& text);

} // namespace rankdbg::gui
