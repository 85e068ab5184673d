#include "cli/options/arguments.hpp"

#include "base/text.hpp"
#include "cli/options/config_file.hpp"
#include "cli/options/option_table.hpp"
#include "io/files.hpp"

#include <fmt/core.h>

namespace rankdbg::cli {
namespace {

using Words = std::vector<std::string>;

bool takeWord(Words& words, std::string_view word) {
    const bool there = !words.empty() && words.front() == word;
    words.erase(words.begin(), words.begin() + (there ? 1 : 0));
    return there;
}

Result<> takeCores(const OptionSet& set, Words& words, OptionSet::Taken& taken, session::Options& options) {
    Words files;
    auto rest = set.take(words, taken);
    while (rest && !words.empty()) {
        files.push_back(words.front());
        words.erase(words.begin());
        rest = taken.closed ? rest : set.take(words, taken);
    }
    if (files.size() < 2) {
        return rest ? fail("Write `rankdbg cores PROGRAM CORE...`.") : rest;
    }
    words = {files.front()};
    options.cores.assign(files.begin() + 1, files.end());
    return rest;
}

// Options may stand before these words and after them, and after attach's job id.
Result<> takeAction(const OptionSet& set, Words& words, OptionSet::Taken& taken, Arguments& arguments) {
    if (takeWord(words, "jobs")) {
        arguments.action = Action::Jobs;
    } else if (takeWord(words, "cleanup")) {
        arguments.action = Action::Cleanup;
    } else if (takeWord(words, "doctor")) {
        arguments.action = Action::Doctor;
    } else if (takeWord(words, "cores")) {
        arguments.action = Action::Attach;
        return takeCores(set, words, taken, arguments.session);
    } else if (takeWord(words, "attach")) {
        arguments.action = Action::Attach;
    } else {
        return {};
    }
    auto rest = set.take(words, taken);
    if (rest && arguments.action == Action::Attach && !words.empty()) {
        arguments.session.attachJob = words.front();
        words.erase(words.begin());
        rest = set.take(words, taken);
    }
    return rest && !words.empty() ? fail(fmt::format("\"{}\" is one word too many.", words.front())) : rest;
}

// Gives the file's launch line.
Result<Words> applyConfig(const OptionSet& set, const std::string& path) {
    auto config = readConfig(path, set.longNames(false), set.longNames(true));
    if (!config) {
        return fail(config.error());
    }
    OptionSet::Taken taken;
    if (const auto applied = set.take(config->options, taken).and_then([&] { return set.apply(taken); });
        !applied) {
        return fail(path + ": " + applied.error().message);
    }
    return config->command;
}

Result<Arguments> read(Words words) {
    Arguments arguments;
    OptionSet set;
    addOptions(set, arguments);
    arguments.serve = arguments.json = takeWord(words, "serve");
    OptionSet::Taken taken;
    auto done = set.take(words, taken);
    if (done && !taken.closed) { // after `--` a program may be called `attach`
        done = takeAction(set, words, taken, arguments);
    }
    // The file's settings come first, so that the command line overrides them.
    for (const auto& [name, value] : taken.options) {
        if (done && name == "--config") {
            done = applyConfig(set, *value).map([&](Words command) {
                arguments.session.command = std::move(command);
            });
        }
    }
    if (!words.empty()) {
        arguments.session.command = std::move(words);
    }
    return done.and_then([&] { return set.apply(taken); }).map([&] { return arguments; });
}

Result<> checkRunOptions(const session::Options& options, bool attach) {
    if (options.saveRun && options.against) {
        return fail("Give --save-run or --against, not both.");
    }
    if ((options.tolerance && !options.against) || (options.saveMegabytes && !options.saveRun)) {
        return fail(options.tolerance && !options.against
                        ? "--tolerance is for --against. Add that option."
                        : "--save-limit is for --save-run. Add that option.");
    }
    if (options.usesSavedRun() && options.checkMpi) {
        return fail("--check-mpi cannot run together with --save-run or --against. Make a run for each.");
    }
    if (options.usesSavedRun() && (attach || options.ranks || options.program || options.nth != 1)) {
        return fail(
            "--save-run and --against must see every rank of the job's first MPI program from its start. "
            "They do not go with `attach`, `cores`, --ranks, --program or --nth.");
    }
    return {};
}

Result<> checkCombination(const Arguments& arguments) {
    const auto& options = arguments.session;
    const bool forScheduler = options.nodes || options.time || options.partition || options.account ||
                              !options.submitArguments.empty() || arguments.inside;
    const bool resources = options.resources != launcher::Resources();
    const bool attach = arguments.action == Action::Attach;
    const bool cores = !options.cores.empty();
    if (attach && !cores ? options.attachJob.has_value() == options.attachPid.has_value()
                         : options.attachPid.has_value()) {
        return fail("Write `rankdbg attach JOBID` or `rankdbg attach --pid PID`.");
    }
    if (attach && (options.checkMpi || options.checkMemory)) {
        return fail(
            "--check-mpi and --check-memory need a job that rankdbg starts, since the checks must see "
            "every call from the start.");
    }
    if (const auto checked = checkRunOptions(options, attach); !checked) {
        return checked;
    }
    if (options.guardPage && !options.checkMemory) {
        return fail("--guard-page is for --check-memory. Add that option.");
    }
    if (attach) {
        return forScheduler || resources || options.tasks || options.script ||
                       options.startAt == StartAt::Main
                   ? fail(fmt::format("`{}` takes no option that starts a job.", cores ? "cores" : "attach"))
                   : Result<>();
    }
    if (options.command.empty() && !options.script) {
        return fail("Name a program or a launch line, such as: rankdbg -n 4 ./a.out");
    }
    if (forScheduler && !options.scheduler) {
        return fail("-N, --time, --partition, --account, --submit-arg and --inside are for a scheduler. Add "
                    "--submit auto.");
    }
    if (resources && !options.scheduler) {
        return fail("--ntasks-per-node, --cpus-per-task, --mem, --gpus-per-node and --qos are for a "
                    "scheduler. Add --submit auto.");
    }
    if (const auto each = options.resources.tasksPerNode; each && options.nodes) {
        const auto room = std::int64_t{*each} * *options.nodes;
        if (options.tasks.value_or(0) > room || room > RankSet::maxRanks) {
            return fail(fmt::format("-N {} with --ntasks-per-node {} makes {} ranks, which is {}.",
                                    *options.nodes, *each, room,
                                    room > RankSet::maxRanks ? "too many" : "fewer than -n asks for"));
        }
    }
    if (options.launcher && !options.tasks && !options.nodes) {
        return fail("--launcher needs -n, the number of ranks.");
    }
    return {};
}

// The job exists already, with its modules loaded.
void becomeHosted(Arguments& arguments) {
    auto& options = arguments.session;
    arguments.inside = false;
    options.hosted = true;
    options.listenEverywhere = true;
    options.scheduler.reset();
    options.modules.clear();
    options.tasks = options.tasksOfProgram();
    options.nodes.reset();
    options.time = options.partition = options.account = std::nullopt;
    options.submitArguments.clear();
}

} // namespace

bool keepsOutput(const Arguments& arguments) {
    const bool unattended = arguments.session.batch && arguments.script.empty();
    const bool reported = !arguments.reports.empty() || arguments.junit;
    return !arguments.json && !arguments.labels.value_or(!(unattended && reported));
}

Result<Arguments> parseArguments(std::vector<std::string> words) {
    auto arguments = read(std::move(words));
    if (!arguments || arguments->answer || arguments->site || arguments->checkOnly ||
        (arguments->action != Action::Launch && arguments->action != Action::Attach)) {
        return arguments;
    }
    if (const auto checked = checkCombination(*arguments); !checked) {
        return fail(checked.error());
    }
    if (const auto& options = arguments->session; arguments->action == Action::Launch &&
                                                  options.command.size() == 1 && !options.script &&
                                                  toLower(options.command.front()).ends_with(".json")) {
        arguments->savedReport = options.command.front();
        arguments->inside = false;
    }
    if (arguments->session.browse) { // a front end gives it the options of the job that is to come
        if (!arguments->serve) {
            return fail("--browse is for front ends. Write `rankdbg serve --browse PROGRAM`.");
        }
        arguments->script.clear();
        arguments->reports.clear();
        arguments->junit.reset();
        arguments->inside = false;
    }
    if (!arguments->json) { // a program that reads JSON expects every rank's value
        arguments->session.mostValues = arguments->session.mostValues.value_or(1000);
    }
    if (arguments->inside && io::environmentVariable(insideVariable)) {
        becomeHosted(*arguments);
    }
    return arguments;
}

} // namespace rankdbg::cli
