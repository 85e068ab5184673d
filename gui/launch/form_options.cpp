// Between the form and the options of a command line or a --config file.

#include "base/text.hpp"
#include "gui/launch/form_parts.hpp"

#include <QDir>
#include <algorithm>

namespace rankdbg::gui {
namespace {

using Form = LaunchForm;

constexpr auto placeFields = std::to_array<NamedField>({{"remote", &Form::host},
                                                        {"remote-dir", &Form::folder},
                                                        {"remote-rankdbg", &Form::remoteRankdbg},
                                                        {"remote-grace", &Form::remoteGrace}});

FormField fieldNamed(std::span<const NamedField> fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &NamedField::name);
    return found == fields.end() ? nullptr : found->field;
}

std::string spelled(const ReadOptions::Option& option) {
    return "--" + option.name + (option.value ? '=' + *option.value : "");
}

} // namespace

LaunchForm toForm(const ReadOptions& read) {
    Form form{.scheduler = {}, .ranks = {}};
    Words others;
    const bool remote = std::ranges::count(read.options, "remote", &ReadOptions::Option::name) > 0;
    for (const auto& option : read.options) {
        const auto value = QString::fromStdString(option.value.value_or(""));
        // The form has room for one file of suppressions.
        if (const auto field = fieldNamed(optionFields, option.name);
            field != nullptr && (field != &Form::suppress || form.suppress.isEmpty())) {
            form.*field = value;
        } else if (const auto box = fieldNamed(boxFields, option.name)) {
            form.*box = "yes";
            form.runFolder = option.value ? value : form.runFolder;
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
    Launch launch{.host = form.host.toStdString(),
                  .remoteRankdbg = form.remoteRankdbg.toStdString(),
                  .remoteGrace = form.remoteGrace.toStdString()};
    bool namesJob = !read.words.empty() || !form.job.isEmpty();
    for (const auto& option : read.options) {
        namesJob = namesJob || option.name == "script" || option.name == "config";
        if (fieldNamed(placeFields, option.name) == nullptr) {
            launch.arguments.push_back(spelled(option));
        } else if (option.value->empty() || option.value->starts_with('-')) {
            return fail("--" + option.name + " needs a value.");
        } else if (launch.host.empty()) {
            return fail("--remote-dir, --remote-rankdbg and --remote-grace need --remote HOST.");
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
