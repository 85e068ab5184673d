// From the form to the arguments of its launch.

#include "gui/launch/form_parts.hpp"

#include <QDir>

namespace rankdbg::gui {
namespace {

using Form = LaunchForm;
using Problem = std::optional<FormProblem>;

// With an option, each word becomes a value of it.
Problem appendWords(const Form& form, FormField field, Words& words, const std::string& option = {}) {
    const auto more = splitShellWords((form.*field).toStdString());
    if (!more) {
        return FormProblem{field, QString::fromStdString(more.error().message)};
    }
    for (const auto& word : *more) {
        if (field == &Form::environment && (word.find('=') == std::string::npos || word.starts_with('='))) {
            return FormProblem{field, "Write each variable as NAME=VALUE, with spaces between them."};
        }
        if (!option.empty()) {
            words.push_back(option);
        }
        // No shell reads the line, and a job leaves a core for each rank.
        const QFileInfo pattern(QDir(form.folder), expandHome(QString::fromStdString(word)));
        const bool wild =
            field == &Form::cores && form.host.isEmpty() && word.find_first_of("*?") != std::string::npos;
        const auto matches = wild ? pattern.dir().entryInfoList({pattern.fileName()}, QDir::Files, QDir::Name)
                                  : QFileInfoList();
        for (const auto& match : matches) {
            words.push_back(match.filePath().toStdString());
        }
        if (matches.isEmpty()) {
            words.push_back(word);
        }
    }
    return std::nullopt;
}

Problem addOptions(const Form& form, Words& words) {
    for (const auto& [name, field] : optionFields) {
        const auto option = field == &Form::ranks   ? "-n"
                            : field == &Form::nodes ? "-N"
                                                    : "--" + std::string(name);
        if (!(form.*field).isEmpty()) {
            words.insert(words.end(), {option, (form.*field).toStdString()});
        }
    }
    for (const auto& [name, field] : boxFields) {
        if (!(form.*field).isEmpty()) {
            words.push_back("--" + std::string(name));
            words.insert(words.end(), field == &Form::saveRun || field == &Form::compareRun ? 1 : 0,
                         form.runFolder.toStdString());
        }
    }
    if (form.mode == "attach" && form.jobScheduler != "auto" && form.jobScheduler != "local") {
        words.insert(words.end(), {"--submit", form.jobScheduler.toStdString()});
    }
    for (const auto& [name, field] : listFields) {
        if (auto problem = appendWords(form, field, words, "--" + std::string(name))) {
            return problem;
        }
    }
    return appendWords(form, &Form::options, words);
}

Problem addSubject(const Form& form, Words& words) {
    const auto asFile = [](const QString& path) {
        return (path.startsWith('-') ? "./" + path : path).toStdString();
    };
    if (form.mode == "attach") {
        words.emplace_back("attach");
        if (form.jobScheduler == "local") {
            words.emplace_back("--pid");
        }
        words.push_back(form.job.toStdString());
        return std::nullopt;
    }
    if (form.mode == "report") {
        words.push_back(asFile(form.report));
        return std::nullopt;
    }
    words.emplace_back(form.mode == "cores" ? "cores" : "--");
    if (!form.program.isEmpty()) {
        words.push_back(asFile(form.program));
    }
    return appendWords(form,
                       form.mode == "cores"     ? &Form::cores
                       : form.starter == "line" ? &Form::line
                                                : &Form::arguments,
                       words);
}

// The program of a launch line: its first word that is a path but for the launcher's own.
QString programIn(const QString& line) {
    const auto words = splitShellWords(line.toStdString()).value_or(Words());
    for (std::size_t at = 1; at < words.size(); ++at) {
        const bool isValue = words[at - 1].starts_with('-') && words[at - 1].ends_with("file");
        if (words[at].find('/') != std::string::npos && !words[at].starts_with('-') && !isValue) {
            return QString::fromStdString(words[at]);
        }
    }
    return line;
}

} // namespace

void addIdentity(const Form& form, Launch& launch) {
    launch.target = form.mode == "attach"   ? Target::RunningJob
                    : form.mode == "cores"  ? Target::Cores
                    : form.mode == "report" ? Target::Report
                                            : Target::NewJob;
    const auto file = form.program + form.script + form.report + programIn(form.line); // one at most is set
    const auto title = launch.target == Target::RunningJob
                           ? (form.jobScheduler == "local" ? "process " : "job ") + form.job
                           : file.section('/', -1) + ' ' + form.arguments;
    launch.title = title.trimmed().toStdString();
    if (!file.isEmpty() && launch.target != Target::Report) {
        const QDir folder(form.host.isEmpty() ? QDir(form.folder).absolutePath() : form.folder);
        launch.program = (form.host + ':' + QDir::cleanPath(folder.filePath(file))).toStdString();
    }
}

tl::expected<Launch, FormProblem> toPlace(const Form& form) {
    const auto values = tidy(form);
    if (values.host.startsWith('-') || values.host.contains(' ')) {
        return tl::unexpected(FormProblem{&Form::host, "Give the host as HOST or USER@HOST."});
    }
    if (values.host.isEmpty() && !QDir(values.folder).exists()) {
        return tl::unexpected(FormProblem{&Form::folder, "There is no folder " + values.folder + '.'});
    }
    return Launch{.host = values.host.toStdString(),
                  .folder = values.folder.toStdString(),
                  .remoteRankdbg = values.remoteRankdbg.toStdString(),
                  .remoteGrace = values.remoteGrace.toStdString()};
}

tl::expected<Launch, FormProblem> toLaunch(const Form& form) {
    auto launch = toPlace(form);
    if (!launch) {
        return launch;
    }
    const auto values = tidy(form);
    for (const auto& problem : {findMistake(values), addOptions(values, launch->arguments),
                                addSubject(values, launch->arguments)}) {
        if (problem) {
            return tl::unexpected(*problem);
        }
    }
    addIdentity(values, *launch);
    return launch;
}

} // namespace rankdbg::gui
