// The least that can stand where a session does, so that tests can kill it or run it on a login node.
//
//   launcher-probe guard [FIELD=VALUE...] -- SUPERVISOR...    obeys "refresh", "cancel" and "release" on
//   stdin launcher-probe jobs | cleanup | resolve NAME | reach SCHEDULER ID COMMAND...
//
// It prints one line for each thing that it is told.
#include "base/json_names.hpp"
#include "base/text.hpp"
#include "guard/guard.hpp"
#include "guard/ledger.hpp"
#include "io/process.hpp"
#include "io/streams.hpp"
#include "scheduler/schedulers.hpp"

#include <algorithm>
#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

using Words = std::vector<std::string>;

void say(std::string line) {
    std::ranges::replace(line, '\n', ' ');
    io::writeAll(STDOUT_FILENO, line + '\n');
}

int complain(const Error& error) {
    say("error " + error.message);
    return 1;
}

JobPlan planFrom(const Words& words) {
    const auto dashes = std::ranges::find(words, "--");
    std::multimap<std::string, std::string> fields;
    for (const auto& word : Words(words.begin(), dashes)) {
        fields.emplace(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
    }
    const auto all = [&](const std::string& name) {
        Words values;
        for (auto [field, end] = fields.equal_range(name); field != end; ++field) {
            values.push_back(field->second);
        }
        return values;
    };
    const auto one = [&](const std::string& name) {
        return fields.contains(name) ? std::optional(all(name).back()) : std::nullopt;
    };
    return {.tag = one("tag").value_or("tag" + std::to_string(::getpid())),
            .scheduler = one("scheduler").value_or("local"),
            .program = "solver",
            .nodes = parseInt(one("nodes").value_or("")),
            .tasks = parseInt(one("tasks").value_or("")),
            .time = one("time"),
            .partition = one("partition"),
            .account = one("account"),
            .modules = all("module"),
            .submitArguments = all("argument"),
            .script = one("script"),
            .supervisor = {dashes + 1, words.end()},
            .privateFiles = all("private")};
}

void sayJob(const event::Job& job) {
    say(fmt::format("{} {} reason=[{}] explanation=[{}] start=[{}] left=[{}] output=[{}]", nameOf(job.state),
                    job.id, job.reason.value_or(""), job.explanation.value_or(""),
                    job.expectedStart.value_or(""), job.secondsLeft.value_or(-1),
                    job.outputFile.value_or("")));
}

Task<> obey(Guard* guard, std::string command) {
    if (command == "cancel") {
        const auto cancelled = co_await guard->cancel();
        say(cancelled ? "cancelled" : "not-cancelled " + cancelled.error().message);
    } else if (command == "release") {
        co_await guard->release();
        say("released");
    } else {
        guard->refresh();
    }
}

int guardJob(const Words& words) {
    io::Loop loop;
    const io::Fd input(::open("input", O_RDONLY | O_CLOEXEC));
    const auto guard =
        Guard::start(loop, planFrom(words), input.get(),
                     {.onJob = sayJob,
                      .onRefused = [](const Error& error) { say("refused " + error.message); },
                      .onNotice = [](const event::Notice& notice) { say("notice " + notice.text); }});
    if (!guard) {
        return complain(guard.error());
    }
    bool ended = false;
    io::LineSplitter lines([&](std::string_view line) { obey(guard->get(), std::string(line)); });
    const io::Reader commands(
        loop, io::duplicate(STDIN_FILENO), [&](std::string_view bytes) { lines.feed(bytes); },
        [&] { ended = true; });
    loop.runUntil([&] { return ended; });
    return 0;
}

int reach(const Words& words) {
    const auto job = reachJob(words.at(0), words.at(1), {words.begin() + 2, words.end()});
    if (!job) {
        return complain(job.error());
    }
    say(fmt::format("{}={} on {}", job->marks.begin()->first, job->marks.begin()->second.front(),
                    join(job->hosts, ",")));
    for (const auto& command : job->commands) {
        const auto ran = io::capture({.argv = command}, std::chrono::seconds(30));
        say(ran ? "ran " + ran->out + ran->err : ran.error().message);
    }
    return 0;
}

int run(const std::string& action, const Words& words) {
    if (action == "guard") {
        return guardJob(words);
    }
    if (action == "reach") {
        return reach(words);
    }
    if (action == "resolve") {
        const auto name = resolveScheduler(words.at(0));
        if (!name) {
            return complain(name.error());
        }
        const auto allocation = currentAllocation();
        say(*name + (allocation ? fmt::format(" inside {} {}", allocation->scheduler, allocation->id) : ""));
    } else if (action == "jobs") {
        const auto jobs = listJobs().value();
        for (const auto& job : jobs) {
            say(fmt::format("{} {} {} {}", job.scheduler, job.id, job.state, nameOf(job.session)));
        }
    } else {
        const auto jobs = cleanUpJobs().value();
        for (const auto& job : jobs) {
            say(nameOf(job.action) + ": " + job.text);
        }
    }
    return 0;
}

} // namespace
} // namespace rankdbg::launcher

int main(int argc, char** argv) {
    return argc < 2 ? 2 : rankdbg::launcher::run(argv[1], {argv + 2, argv + argc});
}
