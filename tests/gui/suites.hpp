// Each runs one class of tests with Qt Test's own arguments.
#pragma once

#include <QStringList>

namespace rankdbg::gui {

int runModelTests(const QStringList& arguments);
int runLaunchTests(const QStringList& arguments);
int runLocalTests(const QStringList& arguments);
int runPanelTests(const QStringList& arguments);
int runSourceTests(const QStringList& arguments);
int runDataTests(const QStringList& arguments);
int runBugTests(const QStringList& arguments);
int runClusterTests(const QStringList& arguments);

} // namespace rankdbg::gui
