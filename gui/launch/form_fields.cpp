#include "gui/launch/form_parts.hpp"

#include <QDir>
#include <algorithm>

namespace rankdbg::gui {

using Form = LaunchForm;

std::span<const NamedField> formFields() {
    static constexpr auto fields = std::to_array<NamedField>({{"mode", &Form::mode},
                                                              {"host", &Form::host},
                                                              {"remoteRankdbg", &Form::remoteRankdbg},
                                                              {"remoteGrace", &Form::remoteGrace},
                                                              {"folder", &Form::folder},
                                                              {"starter", &Form::starter},
                                                              {"program", &Form::program},
                                                              {"arguments", &Form::arguments},
                                                              {"line", &Form::line},
                                                              {"script", &Form::script},
                                                              {"launcher", &Form::launcher},
                                                              {"environment", &Form::environment},
                                                              {"modules", &Form::modules},
                                                              {"scheduler", &Form::scheduler},
                                                              {"ranks", &Form::ranks},
                                                              {"nodes", &Form::nodes},
                                                              {"time", &Form::time},
                                                              {"partition", &Form::partition},
                                                              {"account", &Form::account},
                                                              {"ranksPerNode", &Form::ranksPerNode},
                                                              {"threads", &Form::threads},
                                                              {"memory", &Form::memory},
                                                              {"gpus", &Form::gpus},
                                                              {"qos", &Form::qos},
                                                              {"job", &Form::job},
                                                              {"jobScheduler", &Form::jobScheduler},
                                                              {"cores", &Form::cores},
                                                              {"report", &Form::report},
                                                              {"startAt", &Form::startAt},
                                                              {"stop", &Form::stop},
                                                              {"checkMpi", &Form::checkMpi},
                                                              {"checkMemory", &Form::checkMemory},
                                                              {"saveRun", &Form::saveRun},
                                                              {"compareRun", &Form::compareRun},
                                                              {"guardPage", &Form::guardPage},
                                                              {"runFolder", &Form::runFolder},
                                                              {"tolerance", &Form::tolerance},
                                                              {"suppress", &Form::suppress},
                                                              {"options", &Form::options}});
    return fields;
}

bool applies(const Form& form, FormField field) {
    const bool submits = form.mode == "submit";
    const bool launches = submits || form.mode == "run";
    const bool ofProgram = launches && form.starter == "program";
    const auto rules = std::to_array<std::pair<FormField, bool>>({
        {&Form::remoteRankdbg, !form.host.trimmed().isEmpty()},
        {&Form::remoteGrace, !form.host.trimmed().isEmpty()},
        {&Form::starter, launches},
        {&Form::program, ofProgram || form.mode == "cores"},
        {&Form::arguments, launches && form.starter != "line"},
        {&Form::line, launches && form.starter == "line"},
        {&Form::script, launches && form.starter == "script"},
        {&Form::launcher, ofProgram},
        {&Form::environment, launches},
        {&Form::modules, launches},
        {&Form::scheduler, submits},
        {&Form::ranks, ofProgram || submits},
        {&Form::nodes, submits},
        {&Form::time, submits},
        {&Form::partition, submits},
        {&Form::account, submits},
        {&Form::ranksPerNode, submits},
        {&Form::threads, submits},
        {&Form::memory, submits},
        {&Form::gpus, submits},
        {&Form::qos, submits},
        {&Form::job, form.mode == "attach"},
        {&Form::jobScheduler, form.mode == "attach"},
        {&Form::cores, form.mode == "cores"},
        {&Form::report, form.mode == "report"},
        {&Form::startAt, launches},
        {&Form::stop, launches || form.mode == "attach"},
        {&Form::checkMpi, launches},
        {&Form::checkMemory, launches},
        {&Form::saveRun, launches},
        {&Form::compareRun, launches},
        {&Form::guardPage, launches && !form.checkMemory.isEmpty()},
        {&Form::runFolder, launches && !(form.saveRun + form.compareRun).isEmpty()},
        {&Form::tolerance, launches && !form.compareRun.isEmpty()},
        {&Form::suppress,
         launches && !(form.checkMpi + form.checkMemory + form.compareRun + form.suppress).isEmpty()},
        {&Form::options, form.mode != "report"},
    });
    return std::ranges::none_of(rules, [&](const auto& rule) { return rule.first == field && !rule.second; });
}

QString expandHome(const QString& path) {
    return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

Form tidy(const Form& typed) {
    Form form;
    for (const auto& [name, field] : formFields()) {
        form.*field = applies(typed, field) ? (typed.*field).trimmed() : QString();
    }
    form.startAt = form.startAt == "init" ? QString() : form.startAt;
    form.stop = form.stop == "all" ? QString() : form.stop;
    form.guardPage = form.guardPage == "above" ? QString() : form.guardPage;
    if (form.host.isEmpty()) {
        for (const auto field : {&Form::folder, &Form::program, &Form::script, &Form::report,
                                 &Form::runFolder, &Form::suppress}) {
            form.*field = expandHome(form.*field);
        }
        if (!form.program.contains('/') && QFileInfo(QDir(form.folder), form.program).isFile()) {
            form.program.prepend("./");
        }
    }
    return form;
}

} // namespace rankdbg::gui
