// The mistakes in a form that show without asking rankdbg.

#include "base/rank_set.hpp"
#include "gui/launch/form_parts.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace rankdbg::gui {
namespace {

using Form = LaunchForm;
using Problem = std::optional<FormProblem>;

Problem checkLocalFiles(const Form& form) {
    for (const auto field : {&Form::script, &Form::report, &Form::suppress}) {
        if (!(form.*field).isEmpty() && !QFileInfo(QDir(form.folder), form.*field).isFile()) {
            return FormProblem{field, "There is no file " + form.*field + '.'};
        }
    }
    const QFileInfo file(QDir(form.folder), form.program);
    const bool isPath = form.program.contains('/');
    if (form.program.isEmpty() || (!isPath && !form.modules.isEmpty())) { // a module may bring it
        return std::nullopt;
    }
    if (isPath ? !file.isFile() : QStandardPaths::findExecutable(form.program).isEmpty()) {
        return FormProblem{&Form::program, "There is no program " + form.program + '.'};
    }
    if (isPath && !file.isExecutable() && form.mode != "cores") {
        return FormProblem{&Form::program, form.program + " is not executable."};
    }
    return std::nullopt;
}

Problem checkNeeded(const Form& form) {
    for (const auto& [field, plea] : {std::pair{&Form::program, "Choose the program to debug."},
                                      {&Form::script, "Choose your batch script."},
                                      {&Form::job, "Choose a job from the list, or type its id."},
                                      {&Form::runFolder, "Choose the folder of the saved run."},
                                      {&Form::cores, "Choose the core files."},
                                      {&Form::report, "Choose a report that rankdbg wrote as JSON."}}) {
        if (applies(form, field) && (form.*field).isEmpty()) {
            return FormProblem{field, plea};
        }
    }
    if (applies(form, &Form::line) && form.line.isEmpty() && !form.options.contains("--config") &&
        !form.options.contains("--script")) {
        return FormProblem{&Form::line, "Type the line that starts your job."};
    }
    if (!form.checkMpi.isEmpty() && !(form.saveRun + form.compareRun).isEmpty()) {
        return FormProblem{&Form::checkMpi,
                           "MPI calls cannot be checked while a run is saved or compared. Untick one."};
    }
    if (form.mode == "report" && !form.report.endsWith(".json")) {
        return FormProblem{&Form::report, "Only a report whose name ends in .json can be opened."};
    }
    return form.host.isEmpty() ? checkLocalFiles(form) : std::nullopt;
}

Problem checkNumbers(const Form& form) {
    const auto isCount = [](const QString& text) {
        return text.toInt() > 0 && text.toInt() <= RankSet::maxRanks;
    };
    if (!isCount(form.ranks) && (form.starter == "program" || !form.ranks.isEmpty())) {
        return FormProblem{&Form::ranks, "The number of ranks must be a whole number from 1 up."};
    }
    if (!form.nodes.isEmpty() && !isCount(form.nodes)) {
        return FormProblem{&Form::nodes, "The number of nodes must be a whole number from 1 up."};
    }
    if (!form.ranks.isEmpty() && form.nodes.toInt() > form.ranks.toInt()) {
        return FormProblem{&Form::nodes, "There are more nodes than ranks."};
    }
    for (const auto field : {&Form::ranksPerNode, &Form::threads, &Form::gpus, &Form::remoteGrace}) {
        if (!(form.*field).isEmpty() && !isCount(form.*field)) {
            return FormProblem{field, '"' + form.*field + "\" is not a whole number from 1 up."};
        }
    }
    static const QRegularExpression time(R"(^(\d+|(\d+-)?\d+:\d\d?:\d\d?)?$)");
    if (!time.match(form.time).hasMatch()) {
        return FormProblem{&Form::time, "Give the time limit in minutes or as H:M:S."};
    }
    if (form.job.startsWith('-') || (form.jobScheduler == "local" && !isCount(form.job))) {
        return FormProblem{&Form::job, "That is no job id or process id."};
    }
    return std::nullopt;
}

} // namespace

Problem findMistake(const Form& form) {
    const auto missing = checkNeeded(form);
    return missing ? missing : checkNumbers(form);
}

} // namespace rankdbg::gui
