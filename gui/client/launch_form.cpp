#include "gui/client/launch_form.hpp"

#include "model/rank_set.hpp"
#include "model/text.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>
#include <algorithm>
#include <array>

namespace rankdbg::gui {
namespace {

using Problem = std::optional<FormProblem>;

struct NamedField {
    const char* name;
    FormField field;
};

constexpr auto optionFields = std::to_array<NamedField>({{"--submit", &LaunchForm::scheduler},
                                                         {"-N", &LaunchForm::nodes},
                                                         {"-n", &LaunchForm::ranks},
                                                         {"--time", &LaunchForm::time},
                                                         {"--partition", &LaunchForm::partition},
                                                         {"--account", &LaunchForm::account},
                                                         {"--start-at", &LaunchForm::startAt},
                                                         {"--stop", &LaunchForm::stop}});

constexpr auto savedFields = std::to_array<NamedField>({{"host", &LaunchForm::host},
                                                        {"remoteRankdbg", &LaunchForm::remoteRankdbg},
                                                        {"folder", &LaunchForm::folder},
                                                        {"scheduler", &LaunchForm::scheduler},
                                                        {"program", &LaunchForm::program},
                                                        {"arguments", &LaunchForm::arguments},
                                                        {"line", &LaunchForm::line},
                                                        {"ranks", &LaunchForm::ranks},
                                                        {"nodes", &LaunchForm::nodes},
                                                        {"time", &LaunchForm::time},
                                                        {"partition", &LaunchForm::partition},
                                                        {"account", &LaunchForm::account},
                                                        {"startAt", &LaunchForm::startAt},
                                                        {"stop", &LaunchForm::stop},
                                                        {"options", &LaunchForm::options}});

std::string_view usualSpelling(std::string_view option) {
    if (option == "--ntasks" || option == "-np") {
        return "-n";
    }
    return option == "--nodes" ? "-N" : option;
}

QString expandHome(const QString& path) {
    return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

// Trims, and empties what does not apply or is serve's default, so that each value left is an option.
LaunchForm tidy(LaunchForm form) {
    for (const auto& [name, field] : savedFields) {
        form.*field = (form.*field).trimmed();
    }
    if (form.scheduler.isEmpty()) {
        form.nodes = form.time = form.partition = form.account = QString();
        form.ranks = form.wholeLine ? QString() : form.ranks;
    }
    form.startAt = form.startAt == "init" ? QString() : form.startAt;
    form.stop = form.stop == "all" ? QString() : form.stop;
    if (form.host.isEmpty()) {
        form.remoteRankdbg.clear();
        form.folder = expandHome(form.folder);
        form.program = expandHome(form.program);
        if (!form.program.contains('/') && QFileInfo(QDir(form.folder), form.program).isFile()) {
            form.program.prepend("./");
        }
    }
    return form;
}

Problem checkLocalProgram(const LaunchForm& form) {
    const QFileInfo file(QDir(form.folder), form.program);
    if (form.program.contains('/') ? !file.isFile()
                                   : QStandardPaths::findExecutable(form.program).isEmpty()) {
        return FormProblem{&LaunchForm::program, "There is no program " + form.program + "."};
    }
    if (form.program.contains('/') && !file.isExecutable()) {
        return FormProblem{&LaunchForm::program, form.program + " is not executable."};
    }
    return std::nullopt;
}

Problem checkPlaces(const LaunchForm& form) {
    if (form.host.startsWith('-') || form.host.contains(' ')) {
        return FormProblem{&LaunchForm::host, "Give the host as HOST or USER@HOST."};
    }
    if (form.host.isEmpty() && !QDir(form.folder).exists()) {
        return FormProblem{&LaunchForm::folder, "There is no folder " + form.folder + "."};
    }
    if (form.wholeLine) {
        const bool hasScript = form.options.contains("--script") || form.options.contains("--config");
        return form.line.isEmpty() && !hasScript
                   ? Problem({&LaunchForm::line, "Type the line that starts your job."})
                   : std::nullopt;
    }
    if (form.program.isEmpty()) {
        return FormProblem{&LaunchForm::program, "Choose the program to debug."};
    }
    return form.host.isEmpty() ? checkLocalProgram(form) : std::nullopt;
}

Problem checkNumbers(const LaunchForm& form) {
    const auto isCount = [](const QString& text) {
        return text.toInt() > 0 && text.toInt() <= RankSet::maxRanks;
    };
    if (!isCount(form.ranks) && !(form.wholeLine && form.ranks.isEmpty())) {
        return FormProblem{&LaunchForm::ranks, "The number of ranks must be a whole number from 1 up."};
    }
    if (!form.nodes.isEmpty() && !isCount(form.nodes)) {
        return FormProblem{&LaunchForm::nodes, "The number of nodes must be a whole number from 1 up."};
    }
    if (!form.ranks.isEmpty() && form.nodes.toInt() > form.ranks.toInt()) {
        return FormProblem{&LaunchForm::nodes, "There are more nodes than ranks."};
    }
    static const QRegularExpression time(R"(^(\d+|\d+:\d\d?:\d\d?)?$)");
    if (!time.match(form.time).hasMatch()) {
        return FormProblem{&LaunchForm::time, "Give the time limit in minutes or as H:M:S."};
    }
    return std::nullopt;
}

Problem appendWords(const LaunchForm& form, FormField field, Words& words) {
    const auto more = splitShellWords((form.*field).toStdString());
    if (!more) {
        return FormProblem{field, QString::fromStdString(more.error().message)};
    }
    words.insert(words.end(), more->begin(), more->end());
    return std::nullopt;
}

Problem buildArguments(const LaunchForm& form, Words& words) {
    for (const auto& [option, field] : optionFields) {
        if (!(form.*field).isEmpty()) {
            words.insert(words.end(), {option, (form.*field).toStdString()});
        }
    }
    if (auto problem = appendWords(form, &LaunchForm::options, words)) {
        return problem;
    }
    if (!splitArguments(words).rest.empty()) {
        return FormProblem{&LaunchForm::options, "Only options go here, such as --gdb PATH."};
    }
    words.emplace_back("--");
    if (form.wholeLine) {
        return appendWords(form, &LaunchForm::line, words);
    }
    words.push_back(form.program.toStdString());
    return appendWords(form, &LaunchForm::arguments, words);
}

} // namespace

tl::expected<Launch, FormProblem> toLaunch(const LaunchForm& form) {
    const auto values = tidy(form);
    Launch launch{.host = values.host.toStdString(),
                  .folder = values.folder.toStdString(),
                  .remoteRankdbg = values.remoteRankdbg.toStdString()};
    for (const auto& problem :
         {checkPlaces(values), checkNumbers(values), buildArguments(values, launch.arguments)}) {
        if (problem) {
            return tl::unexpected(*problem);
        }
    }
    return launch;
}

LaunchForm toForm(const Launch& launch) {
    LaunchForm form{.host = QString::fromStdString(launch.host),
                    .remoteRankdbg = QString::fromStdString(launch.remoteRankdbg),
                    .folder = QString::fromStdString(launch.folder),
                    .ranks = {}};
    auto [options, rest] = splitArguments(launch.arguments);
    Words others;
    for (const auto& option : options) {
        const auto* known = std::ranges::find(optionFields, usualSpelling(option.name), &NamedField::name);
        if (known != optionFields.end()) {
            form.*(known->field) = QString::fromStdString(option.value);
        } else {
            others.insert(others.end(), option.words.begin(), option.words.end());
        }
    }
    form.options = QString::fromStdString(shellJoin(others));
    if (!rest.empty() && rest.front() == "--") {
        rest.erase(rest.begin());
    }
    form.wholeLine = form.ranks.isEmpty();
    if (form.wholeLine) {
        form.line = QString::fromStdString(shellJoin(rest));
    } else if (!rest.empty()) {
        form.program = QString::fromStdString(rest.front());
        form.arguments = QString::fromStdString(shellJoin({rest.begin() + 1, rest.end()}));
    }
    return form;
}

LaunchForm loadLastForm() {
    QSettings settings;
    settings.beginGroup("launch");
    LaunchForm form;
    for (const auto& [name, field] : savedFields) {
        form.*field = settings.value(name, form.*field).toString();
    }
    form.wholeLine = settings.value("wholeLine").toBool();
    return form;
}

void saveLastForm(const LaunchForm& form) {
    QSettings settings;
    settings.beginGroup("launch");
    for (const auto& [name, field] : savedFields) {
        settings.setValue(name, form.*field);
    }
    settings.setValue("wholeLine", form.wholeLine);
}

} // namespace rankdbg::gui
