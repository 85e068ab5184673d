// The launch dialog's values as typed, and the way from them to a Launch and back.
#pragma once

#include "gui/client/launch.hpp"

#include <QString>

namespace rankdbg::gui {

struct LaunchForm {
    QString host;
    QString remoteRankdbg;
    QString folder;
    QString scheduler; // empty for none
    bool wholeLine = false;
    QString program;
    QString arguments;
    QString line; // replaces program and arguments if wholeLine
    QString ranks = "4";
    QString nodes;
    QString time;
    QString partition;
    QString account;
    QString startAt = "init";
    QString stop = "all";
    QString options; // any others of rankdbg
};

using FormField = QString LaunchForm::*;

struct FormProblem {
    FormField field;
    QString message;
};

tl::expected<Launch, FormProblem> toLaunch(const LaunchForm& form);
// Lets a job that was started from the command line be edited in the dialog.
LaunchForm toForm(const Launch& launch);

LaunchForm loadLastForm();
void saveLastForm(const LaunchForm& form);

} // namespace rankdbg::gui
