#include "gui/client/launch_form.hpp"

#include "model/rank_set.hpp"
#include "model/text.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <algorithm>
#include <array>

namespace rankdbg::gui {
namespace {

using Form = LaunchForm;
using Problem = std::optional<FormProblem>;

constexpr auto optionFields = std::to_array<NamedField>({{"submit", &Form::scheduler},
                                                         {"nodes", &Form::nodes},
                                                         {"ntasks", &Form::ranks},
                                                         {"time", &Form::time},
                                                         {"partition", &Form::partition},
                                                         {"account", &Form::account},
                                                         {"launcher", &Form::launcher},
                                                         {"script", &Form::script},
                                                         {"start-at", &Form::startAt},
                                                         {"stop", &Form::stop}});
constexpr auto listFields =
    std::to_array<NamedField>({{"module", &Form::modules}, {"env", &Form::environment}});
constexpr auto placeFields = std::to_array<NamedField>(
    {{"remote", &Form::host}, {"remote-dir", &Form::folder}, {"remote-rankdbg", &Form::remoteRankdbg}});

FormField fieldNamed(std::span<const NamedField> fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &NamedField::name);
    return found == fields.end() ? nullptr : found->field;
}

std::string spelled(const ReadOptions::Option& option) {
    return "--" + option.name + (option.value ? '=' + *option.value : "");
}

QString expandHome(const QString& path) {
    return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

// Trims, and empties what does not apply or is rankdbg's default, so that each value left is an option.
Form tidy(const Form& typed) {
    Form form;
    for (const auto& [name, field] : formFields()) {
        form.*field = applies(typed, field) ? (typed.*field).trimmed() : QString();
    }
    form.startAt = form.startAt == "init" ? QString() : form.startAt;
    form.stop = form.stop == "all" ? QString() : form.stop;
    if (form.host.isEmpty()) {
        for (const auto field : {&Form::folder, &Form::program, &Form::script, &Form::report}) {
            form.*field = expandHome(form.*field);
        }
        if (!form.program.contains('/') && QFileInfo(QDir(form.folder), form.program).isFile()) {
            form.program.prepend("./");
        }
    }
    return form;
}

Problem checkLocalFiles(const Form& form) {
    for (const auto field : {&Form::script, &Form::report}) {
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
    static const QRegularExpression time(R"(^(\d+|(\d+-)?\d+:\d\d?:\d\d?)?$)");
    if (!time.match(form.time).hasMatch()) {
        return FormProblem{&Form::time, "Give the time limit in minutes or as H:M:S."};
    }
    if (form.job.startsWith('-') || (form.jobScheduler == "local" && !isCount(form.job))) {
        return FormProblem{&Form::job, "That is no job id or process id."};
    }
    return std::nullopt;
}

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

} // namespace

tl::expected<Launch, FormProblem> toPlace(const Form& form) {
    const auto values = tidy(form);
    if (values.host.startsWith('-') || values.host.contains(' ')) {
        return tl::unexpected(FormProblem{&Form::host, "Give the host as HOST or USER@HOST."});
    }
    if (values.host.isEmpty() && !QDir(values.folder).exists()) {
        return tl::unexpected(FormProblem{&Form::folder, "There is no folder " + values.folder + '.'});
    }
    return Launch{values.host.toStdString(), values.folder.toStdString(), values.remoteRankdbg.toStdString()};
}

tl::expected<Launch, FormProblem> toLaunch(const Form& form) {
    auto launch = toPlace(form);
    if (!launch) {
        return launch;
    }
    const auto values = tidy(form);
    for (const auto& problem :
         {checkNeeded(values), checkNumbers(values), addOptions(values, launch->arguments),
          addSubject(values, launch->arguments)}) {
        if (problem) {
            return tl::unexpected(*problem);
        }
    }
    addIdentity(values, *launch);
    return launch;
}

LaunchForm toForm(const ReadOptions& read) {
    Form form{.scheduler = {}, .ranks = {}};
    Words others;
    const bool remote = std::ranges::count(read.options, "remote", &ReadOptions::Option::name) > 0;
    for (const auto& option : read.options) {
        const auto value = QString::fromStdString(option.value.value_or(""));
        if (const auto field = fieldNamed(optionFields, option.name)) {
            form.*field = value;
        } else if (const auto place = fieldNamed(
                       placeFields, option.name == "cwd" && !remote ? "remote-dir" : option.name)) {
            form.*place = value;
        } else if (const auto list = fieldNamed(listFields, option.name)) {
            form.*list =
                (form.*list + ' ' + QString::fromStdString(shellQuote(value.toStdString()))).trimmed();
        } else if (option.name == "pid") {
            form.job = value;
            form.jobScheduler = "local";
        } else {
            others.push_back(spelled(option));
        }
    }
    form.options = QString::fromStdString(shellJoin(others));
    const auto& words = read.words;
    const auto first = QString::fromStdString(words.empty() ? "" : words.front());
    const auto rest =
        QString::fromStdString(shellJoin({words.begin() + (words.empty() ? 0 : 1), words.end()}));
    const auto all = QString::fromStdString(shellJoin(words));
    form.mode = !read.action.empty()       ? QString::fromStdString(read.action)
                : form.scheduler.isEmpty() ? "run"
                                           : "submit";
    form.scheduler = form.scheduler.isEmpty() ? "auto" : form.scheduler;
    if (form.mode == "attach") {
        form.jobScheduler = form.job.isEmpty() ? form.scheduler : form.jobScheduler;
        form.job += first;
    } else if (form.mode == "cores") {
        form.program = first;
        form.cores = rest;
    } else if (words.size() == 1 && first.endsWith(".json")) {
        form.mode = "report";
        form.report = first;
    } else if (!form.script.isEmpty()) {
        form.starter = "script";
        form.arguments = all;
    } else if (form.ranks.isEmpty() && !words.empty()) {
        form.starter = "line";
        form.line = all;
    } else {
        form.program = first;
        form.arguments = rest;
        form.ranks = form.ranks.isEmpty() ? Form().ranks : form.ranks;
    }
    return form;
}

Result<Launch> toLaunch(const ReadOptions& read) {
    const auto form = toForm(read);
    Launch launch{.host = form.host.toStdString(), .remoteRankdbg = form.remoteRankdbg.toStdString()};
    bool namesJob = !read.words.empty() || !form.job.isEmpty();
    for (const auto& option : read.options) {
        namesJob = namesJob || option.name == "script" || option.name == "config";
        if (fieldNamed(placeFields, option.name) == nullptr) {
            launch.arguments.push_back(spelled(option));
        } else if (option.value->empty() || option.value->starts_with('-')) {
            return fail("--" + option.name + " needs a value.");
        } else if (launch.host.empty()) {
            return fail("--remote-dir and --remote-rankdbg need --remote HOST.");
        }
    }
    launch.folder = launch.host.empty() ? "" : form.folder.toStdString();
    if (form.mode != "report") {
        launch.arguments.push_back(read.action.empty() ? "--" : read.action);
    }
    launch.arguments.insert(launch.arguments.end(), read.words.begin(), read.words.end());
    launch.arguments.resize(namesJob ? launch.arguments.size() : 0);
    addIdentity(tidy(form), launch);
    return launch;
}

Result<QString> toConfig(const Form& form, const std::string& rankdbg) {
    const auto launch = toLaunch(form);
    if (!launch) {
        return fail(launch.error().message.toStdString());
    }
    const auto values = tidy(form);
    Words words;
    if (launch->host.empty()) {
        words.push_back("--cwd=" + QDir(values.folder).absolutePath().toStdString());
    }
    for (const auto& [name, field] : placeFields) {
        if (!launch->host.empty() && !(values.*field).isEmpty()) {
            words.push_back(spelled({name, (values.*field).toStdString()}));
        }
    }
    words.insert(words.end(), launch->arguments.begin(), launch->arguments.end());
    return readOptions(rankdbg, words).map([](const ReadOptions& read) { return read.config; });
}

} // namespace rankdbg::gui
