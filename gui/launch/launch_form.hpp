// The start page's values as typed, and the ways between them, a command line and a Launch.
#pragma once

#include "gui/launch/probe.hpp"

#include <QString>
#include <span>

namespace rankdbg::gui {

struct LaunchForm {
    QString mode = "run"; // or "submit", "attach", "cores" or "report"
    QString host;
    QString remoteRankdbg;
    QString remoteGrace;
    QString folder;
    QString starter = "program"; // or "line" or "script"
    QString program;
    QString arguments;
    QString line;
    QString script;
    QString launcher;
    QString environment;
    QString modules;
    QString scheduler = "auto";
    QString ranks = "4";
    QString nodes;
    QString time;
    QString partition;
    QString account;
    QString ranksPerNode;
    QString threads;
    QString memory;
    QString gpus;
    QString qos;
    QString job;
    QString jobScheduler = "auto"; // "local" if `job` is a launcher's pid
    QString cores;
    QString report;
    QString startAt = "init";
    QString stop = "all";
    QString checkMpi; // each box holds "yes" or nothing
    QString checkMemory;
    QString saveRun;
    QString compareRun;
    QString guardPage = "above";
    QString runFolder;
    QString tolerance;
    QString suppress;
    QString options; // any others of rankdbg
    bool operator==(const LaunchForm&) const = default;
};

using FormField = QString LaunchForm::*;

struct NamedField {
    const char* name;
    FormField field;
};
// Every field, by the name that it is stored under.
std::span<const NamedField> formFields();
// Whether the field means anything with the form's mode and starter.
bool applies(const LaunchForm& form, FormField field);

struct FormProblem {
    FormField field;
    QString message;
};

tl::expected<Launch, FormProblem> toLaunch(const LaunchForm& form);
// Only where it runs, for questions to that machine.
tl::expected<Launch, FormProblem> toPlace(const LaunchForm& form);
// Lets a command line or a --config file be edited on the start page.
LaunchForm toForm(const ReadOptions& read);
// A command line goes to the session as it is, for that to judge. It has no arguments if it names no job.
Result<Launch> toLaunch(const ReadOptions& read);
// The text of a --config file.
Result<QString> toConfig(const LaunchForm& form, const std::string& rankdbg);

} // namespace rankdbg::gui
