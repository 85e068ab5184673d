#include "dap/session/launch.hpp"

#include "base/remote_command.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <algorithm>

namespace rankdbg::dap {
namespace {

using S = JobSettings;

struct Option {
    std::string setting;
    std::string flag;
    std::variant<Text S::*, Words S::*, bool S::*> member;
};

const std::vector<Option> options = {{"ranks", "--ntasks", &S::ranks},
                                     {"submit", "--submit", &S::submit},
                                     {"nodes", "--nodes", &S::nodes},
                                     {"time", "--time", &S::time},
                                     {"partition", "--partition", &S::partition},
                                     {"account", "--account", &S::account},
                                     {"ranksPerNode", "--ntasks-per-node", &S::ranksPerNode},
                                     {"threadsPerRank", "--cpus-per-task", &S::threadsPerRank},
                                     {"memory", "--mem", &S::memory},
                                     {"gpusPerNode", "--gpus-per-node", &S::gpusPerNode},
                                     {"qos", "--qos", &S::qos},
                                     {"modules", "--module", &S::modules},
                                     {"submitArgs", "--submit-arg", &S::submitArgs},
                                     {"script", "--script", &S::script},
                                     {"inside", "--inside", &S::inside},
                                     {"pid", "--pid", &S::pid},
                                     {"config", "--config", &S::config},
                                     {"stop", "--stop", &S::stop},
                                     {"grace", "--grace", &S::grace},
                                     {"startAt", "--start-at", &S::startAt},
                                     {"debugRanks", "--ranks", &S::debugRanks},
                                     {"mpiProgram", "--program", &S::mpiProgram},
                                     {"nth", "--nth", &S::nth},
                                     {"noRecord", "--no-record", &S::noRecord},
                                     {"gdb", "--gdb", &S::gdb},
                                     {"ranksPerGdb", "--ranks-per-gdb", &S::ranksPerGdb},
                                     {"lostAfter", "--lost-after", &S::lostAfter},
                                     {"listenAll", "--listen-all", &S::listenAll},
                                     {"hangAfter", "--hang-after", &S::hangAfter},
                                     {"checkMpi", "--check-mpi", &S::checkMpi},
                                     {"checkMemory", "--check-memory", &S::checkMemory},
                                     {"guardPage", "--guard-page", &S::guardPage},
                                     {"saveRun", "--save-run", &S::saveRun},
                                     {"saveLimit", "--save-limit", &S::saveLimit},
                                     {"against", "--against", &S::against},
                                     {"tolerance", "--tolerance", &S::tolerance},
                                     {"suppress", "--suppress", &S::suppress},
                                     {"log", "--log", &S::log},
                                     {"sourceDirs", "--source-dir", &S::sourceDirs},
                                     {"commandFile", "--command-file", &S::commandFile},
                                     {"reports", "--report", &S::reports},
                                     {"commands", "--ex", &S::commands}};

void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

// An empty value is none, as from an editor's prompt that was left blank.
bool given(const Text& text) {
    return text && !text->empty();
}

Words optionWords(const S& settings) {
    Words words;
    for (const auto& option : options) {
        const auto add = [&](const std::string& value) { words.push_back(option.flag + '=' + value); };
        std::visit(Overloaded{[&](Text S::*member) {
                                  if (given(settings.*member)) {
                                      add(*(settings.*member));
                                  }
                              },
                              [&](Words S::*member) { std::ranges::for_each(settings.*member, add); },
                              [&](bool S::*member) {
                                  words.insert(words.end(), settings.*member ? 1 : 0, option.flag);
                              }},
                   option.member);
    }
    if (given(settings.cwd) && !given(settings.remote)) {
        words.push_back("--cwd=" + *settings.cwd);
    }
    for (const auto& [name, value] : settings.env) {
        words.push_back(("--env=" + name).append("=").append(value));
    }
    append(words, settings.options);
    return words;
}

Words launcherWords(const S& settings) {
    if (!settings.launcher) {
        return {};
    }
    if (const auto* words = std::get_if<Words>(&*settings.launcher)) {
        return *words;
    }
    Words words;
    for (auto rest = trim(std::get<std::string>(*settings.launcher)); !rest.empty();) {
        words.emplace_back(splitWord(rest).first);
        rest = splitWord(rest).second;
    }
    return words;
}

Result<Words> attachWords(const S& settings) {
    const bool cores = !settings.cores.empty();
    if (int{given(settings.job)} + int{given(settings.pid)} + int{cores} != 1 ||
        (cores && !given(settings.program))) {
        return fail(R"(To attach, give one of "job" (the scheduler's id), "pid" (of mpirun or mpiexec) and )"
                    R"("cores" with their "program".)");
    }
    Words words = {cores ? "cores" : "attach"};
    append(words, optionWords(settings));
    if (cores) {
        append(words, {"--", *settings.program});
        append(words, settings.cores);
    } else if (given(settings.job)) {
        append(words, {"--", *settings.job});
    }
    return words;
}

Result<Words> launchWords(const S& settings) {
    if (given(settings.job) || given(settings.pid) || !settings.cores.empty()) {
        return fail(R"("job", "pid" and "cores" are for "request": "attach".)");
    }
    auto line = launcherWords(settings);
    if (!given(settings.program) && line.empty() && !given(settings.script) && !given(settings.config)) {
        return fail(
            R"(Name what to debug, such as "program": "./solver" with "ranks": 4, or a batch "script".)");
    }
    auto words = optionWords(settings);
    // With no count to add, the launcher's words are the start of the user's own launch line.
    if (!line.empty() && (given(settings.ranks) || given(settings.nodes))) {
        if (std::ranges::any_of(line, [](std::string_view word) { return splitWord(word).first != word; })) {
            return fail(
                R"(A word of "launcher" has a space in it. Put the count there too, in place of "ranks".)");
        }
        words.push_back("--launcher=" + join(std::exchange(line, {}), " "));
    }
    if (given(settings.program)) {
        line.push_back(*settings.program);
    }
    append(line, settings.args);
    if (!line.empty()) {
        words.emplace_back("--");
        append(words, line);
    }
    return words;
}

Result<Words> serveCommand(const JobSettings& settings, bool attach) {
    return (attach ? attachWords(settings) : launchWords(settings)).map([&](Words arguments) {
        arguments.insert(arguments.begin(), "serve");
        const Remote remote{settings.remote.value_or(""), settings.cwd.value_or(""),
                            settings.remoteRankdbg.value_or(""), settings.remoteGrace.value_or("")};
        Words command = {io::installedFile("bin/rankdbg")};
        append(command,
               remote.host.empty() ? arguments : linkArguments(remote, settings.answersQuestions, arguments));
        return command;
    });
}

} // namespace

Result<LaunchPlan> planLaunch(Configuration wanted, bool attach, const JobSettings& defaults) {
    if (!wanted.remote && defaults.remote) {
        wanted.remote = defaults.remote;
        wanted.cwd = defaults.cwd ? defaults.cwd : wanted.cwd;
    }
    wanted.remoteRankdbg = wanted.remoteRankdbg ? wanted.remoteRankdbg : defaults.remoteRankdbg;
    wanted.remoteGrace = wanted.remoteGrace ? wanted.remoteGrace : defaults.remoteGrace;
    const auto shown = RankSet::parse(wanted.showRanks.value_or(""));
    if (!shown) {
        return fail("\"showRanks\": " + shown.error().message);
    }
    if (wanted.threadLimit.value_or(1) < 1) {
        return fail("\"threadLimit\" must be 1 or more.");
    }
    if (wanted.step && wanted.step != "focus" && wanted.step != "rank") {
        return fail(R"("step" must be "focus" or "rank".)");
    }
    return serveCommand(wanted, attach).map([&](const Words& command) {
        return LaunchPlan{wanted, attach, command, *shown};
    });
}

std::string withSettingNames(std::string_view complaint) {
    Table names = {
        {"-n", "ranks"}, {"-N", "nodes"}, {"--launcher", "launcher"}, {"--cwd", "cwd"}, {"--env", "env"}};
    for (const auto& option : options) {
        names[option.flag] = option.setting;
    }
    Words words;
    for (const auto word : split(complaint, ' ')) {
        const auto flag = word.substr(0, word.find_first_of(",.:"));
        const auto name = names.find(std::string(flag));
        words.push_back((name == names.end() ? std::string(flag) : '"' + name->second + '"')
                            .append(word.substr(flag.size())));
    }
    return join(words, " ");
}

} // namespace rankdbg::dap
