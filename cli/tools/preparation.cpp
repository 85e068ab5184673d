#include "cli/tools/preparation.hpp"

#include "cli/options/config_file.hpp"
#include "cli/options/option_table.hpp"
#include "cli/terminal/listing.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"
#include "scheduler/scheduler.hpp"
#include "session/launch/job.hpp"

#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <unistd.h>

namespace rankdbg::cli {
namespace {

using Words = std::vector<std::string>;

struct SiteEntry {
    std::string scheduler;
    std::string name;
    std::string detail;
};
BOOST_DESCRIBE_STRUCT(SiteEntry, (), (scheduler, name, detail))

struct Plan {
    Words launch;
    Words submit;
    std::optional<std::string> script;
    std::string text;
};
BOOST_DESCRIBE_STRUCT(Plan, (), (launch, submit, script, text))

struct NamedValue {
    std::string name;
    std::optional<std::string> value;
};
BOOST_DESCRIBE_STRUCT(NamedValue, (), (name, value))

struct ReadOptions {
    std::vector<NamedValue> options;
    std::optional<std::string> action;
    Words words;
    std::string config;
};
BOOST_DESCRIBE_STRUCT(ReadOptions, (), (options, action, words, config))

void addEntry(Listing& listing, std::string_view type, const SiteEntry& entry) {
    listing.add(type, entry,
                fmt::format("{:<12} {:<11} {:<14} {}", type, entry.scheduler, entry.name, entry.detail));
}

bool isLauncher(const Words& commandLine) {
    const auto name = baseName(commandLine.empty() ? "" : std::string_view(commandLine.front()));
    const auto stem = name.substr(0, name.find('.'));
    return stem == "mpirun" || stem == "mpiexec" || stem == "orterun" || stem == "prterun";
}

Result<Plan> planOf(const Arguments& arguments) {
    const auto& options = arguments.session;
    if (arguments.action != Action::Launch) {
        return fail("--dry-run shows what would be launched, and this launches nothing.");
    }
    const auto line = session::planLaunch(options);
    if (!line) {
        return fail(line.error());
    }
    Words shown;
    for (const auto& [name, value] : line->environment) {
        shown.push_back(name + '=' + shellQuote(value));
    }
    shown.push_back(shellJoin(line->argv));
    Plan plan{.launch = line->argv, .text = join(shown, " ") + '\n'};
    if (!options.scheduler) {
        plan.text.insert(0,
                         options.modules.empty() ? "" : "module load " + shellJoin(options.modules) + '\n');
        return plan;
    }
    auto job = session::planJob(options, *line);
    const auto scheduler = job ? launcher::Scheduler::named(job->scheduler) : fail(job.error());
    if (!scheduler) {
        return fail(scheduler.error());
    }
    job->supervisor = arguments.inside ? Words{io::installedFile("bin/rankdbg"), "--host-session"}
                                       : Words{io::installedFile("bin/rankdbg-job")};
    job->supervisor.push_back(job->privateFiles.front());
    const auto submission = launcher::prepareSubmission(scheduler->description(), *job);
    if (!submission) {
        return fail(submission.error());
    }
    plan.submit = submission->command;
    plan.script = submission->script;
    plan.text =
        fmt::format("{} <<'END'\n{}END\n# The tag is new each time. In the job, {} then runs:\n{}",
                    shellJoin(plan.submit), *plan.script, baseName(job->supervisor.front()), plan.text);
    for (const auto& warning : submission->warnings) {
        plan.text += "# " + warning + '\n';
    }
    return plan;
}

// Options may also stand anywhere behind `attach` or `cores`.
Result<> takeOptions(const OptionSet& set, ReadOptions& read, OptionSet::Taken& taken) {
    auto& words = read.words;
    auto done = set.take(words, taken);
    if (!done || taken.closed || words.empty() || (words.front() != "attach" && words.front() != "cores")) {
        return done;
    }
    read.action = words.front();
    words.erase(words.begin());
    Words rest = std::exchange(words, {});
    for (done = set.take(rest, taken); done && !rest.empty(); done = set.take(rest, taken)) {
        words.push_back(rest.front());
        rest.erase(rest.begin());
    }
    return done;
}

Result<ReadOptions> readOptions(Words words) {
    Arguments unused;
    OptionSet set;
    addOptions(set, unused);
    for (const auto* name : {"--remote", "--remote-dir", "--remote-rankdbg"}) {
        set.option(name, name == std::string_view("--remote") ? "[USER@]HOST" : "PATH", "", {});
    }
    set.option("--remote-grace", "SECONDS", "", {});
    ReadOptions read{.words = std::move(words)};
    OptionSet::Taken given;
    if (const auto done = takeOptions(set, read, given); !done) {
        return fail(done.error());
    }
    // With --remote, the file is one of that machine's.
    const bool remote = std::ranges::count(given.options, "--remote", &OptionSet::Given::name) > 0;
    Settings fromFile;
    Settings settings;
    for (const auto& [name, value] : given.options) {
        if (name != "--config" || remote) {
            settings.emplace_back(set.longName(name), value);
            continue;
        }
        auto config = readConfig(*value, set.longNames(false), set.longNames(true));
        OptionSet::Taken filed;
        if (const auto done = config ? set.take(config->options, filed) : fail(config.error()); !done) {
            return fail(done.error());
        }
        fromFile.insert(fromFile.end(), config->forGui.begin(), config->forGui.end());
        for (const auto& option : filed.options) {
            fromFile.emplace_back(set.longName(option.name), option.value);
        }
        read.words = read.words.empty() && !read.action ? config->command : read.words;
    }
    settings.insert(settings.begin(), fromFile.begin(), fromFile.end());
    for (const auto& [name, value] : settings) {
        read.options.push_back({name, value});
    }
    read.config = configText(settings, read.action ? Words() : read.words);
    return read;
}

} // namespace

Result<> enterSurroundings(const Arguments& arguments) {
    // A session inside a job starts in the folder that its caller changed to.
    if (arguments.folder && !arguments.session.hosted) {
        if (::chdir(arguments.folder->c_str()) != 0) {
            return fail(
                fmt::format("--cwd: Cannot change to {}: {}.", *arguments.folder, std::strerror(errno)));
        }
        ::setenv("PWD", std::filesystem::current_path().c_str(), 1);
    }
    for (const auto& variable : arguments.environment) {
        const auto equals = variable.find('=');
        if (equals == std::string::npos ||
            ::setenv(variable.substr(0, equals).c_str(), variable.c_str() + equals + 1, 1) != 0) {
            return fail(fmt::format("--env: Write \"{}\" as NAME=VALUE.", variable));
        }
    }
    return {};
}

int describeSite(const Arguments& arguments) {
    Listing listing(arguments);
    int status = 0;
    for (const auto& name : launcher::schedulerNames()) {
        const auto scheduler = launcher::Scheduler::named(name);
        if (!scheduler || !scheduler->checkInstalled()) {
            continue;
        }
        const auto& description = scheduler->description();
        addEntry(listing, "scheduler", {name, name, description.title});
        for (const auto& [type, asked] : {std::pair{"partition", &description.partitions},
                                          std::pair{"running-job", &description.runningJobs}}) {
            const auto entries = scheduler->list(*asked);
            if (!entries) {
                status = listing.fail({"Cannot ask " + description.title + ": " + entries.error().message});
                break;
            }
            for (const auto& entry : *entries) {
                const auto [word, rest] = splitWord(entry);
                addEntry(listing, type, {name, std::string(word), std::string(rest)});
            }
        }
    }
    for (const int pid : io::liveDescendants(0)) {
        if (const auto words = io::commandLineOf(pid); isLauncher(words) && io::isOurs(pid)) {
            addEntry(listing, "running-job", {"local", std::to_string(pid), shellJoin(words)});
        }
    }
    return status;
}

int describePlan(const Arguments& arguments) {
    Listing listing(arguments);
    const auto plan = planOf(arguments);
    if (!plan) {
        listing.fail(plan.error());
        return 3; // as when the job does not start
    }
    listing.add("plan", *plan, plan->text);
    return 0;
}

int describeOptions(std::vector<std::string> words) {
    Listing listing({.json = true});
    const auto read = readOptions(std::move(words));
    if (!read) {
        listing.fail(read.error());
        return 2; // bad usage
    }
    listing.add("options", *read, "");
    return 0;
}

} // namespace rankdbg::cli
