#include "cli/arguments.hpp"

#include "cli/config_file.hpp"
#include "io/files.hpp"
#include "model/command_table.hpp"
#include "model/json_names.hpp"
#include "model/text.hpp"
#include "scheduler/schedulers.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::cli {
namespace {

using Words = std::vector<std::string>;
using Setter = std::function<Result<>(const std::string&)>;

constexpr const char* synopsis = R"(rankdbg: a parallel debugger for MPI jobs

  rankdbg [OPTIONS] mpirun -n 4 ./solver in.nml     any launch line
  rankdbg [OPTIONS] -n 4 ./solver in.nml            with the launcher that fits the program's MPI
  rankdbg --submit slurm -N 2 -n 8 ./solver in.nml  through the scheduler
  rankdbg --submit slurm --script job.sh            your own batch script
  rankdbg attach JOBID | attach --pid LAUNCHER_PID  a job that is already running
  rankdbg gui [the same]                            in a window
  rankdbg serve [the same]                          JSON Lines on standard input and output
  rankdbg jobs | cleanup | doctor                   list our jobs, cancel forgotten ones, check the site

The options end at the first word that is none, or at `--`. At the prompt, `help` lists the commands.
)";

template <class Target>
Setter text(Target& target) {
    return [&target](const std::string& value) -> Result<> {
        target = value;
        return {};
    };
}

Setter list(Words& target) {
    return [&target](const std::string& value) -> Result<> {
        target.push_back(value);
        return {};
    };
}

template <class Target>
Setter number(Target& target, int least = 1) {
    return [&target, least](const std::string& value) -> Result<> {
        const auto parsed = parseInt(value);
        if (!parsed || *parsed < least || *parsed > RankSet::maxRanks) {
            return fail(
                fmt::format("\"{}\" is not a whole number from {} to {}.", value, least, RankSet::maxRanks));
        }
        target = Target(*parsed);
        return {};
    };
}

template <class Target>
Setter seconds(Target& target) {
    return [&target](const std::string& value) -> Result<> {
        char* end = nullptr;
        const double parsed = std::strtod(value.c_str(), &end);
        if (*end != '\0' || !(parsed > 0 && parsed < 1e8)) {
            return fail(fmt::format("\"{}\" is not a positive number of seconds.", value));
        }
        target = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(parsed));
        return {};
    };
}

template <class Enum>
Setter choice(Enum& target, std::string_view choices) {
    return [&target, choices](const std::string& value) -> Result<> {
        const auto named = enumNamed<Enum>(value);
        if (!named) {
            return fail(fmt::format("\"{}\" is not one of {}.", value, choices));
        }
        target = *named;
        return {};
    };
}

class Parser {
public:
    Parser() {
        app_.set_help_flag();
        app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        addLaunchOptions();
        addDebugOptions();
        addScriptOptions();
    }

    Result<Arguments> parse(Words words) {
        arguments_.serve = arguments_.json = takeWord(words, "serve");
        auto ours = takeOptions(words);
        // Options may stand before these words and after them, and after attach's job id.
        const auto takeMore = [&] {
            const auto more = ours.and_then([&](const auto&) { return takeOptions(words); });
            ours = more.map([&](const auto& given) {
                ours->insert(ours->end(), given.begin(), given.end());
                return *ours;
            });
        };
        const bool attach = !dashes_ && takeWord(words, "attach");
        for (const auto& [name, action] :
             {std::pair{"jobs", Action::Jobs}, {"cleanup", Action::Cleanup}, {"doctor", Action::Doctor}}) {
            arguments_.action = !dashes_ && !attach && takeWord(words, name) ? action : arguments_.action;
        }
        if (attach || arguments_.action != Action::Debug) {
            takeMore();
            if (attach && !words.empty() && ours) {
                arguments_.session.attachJob = words.front();
                words.erase(words.begin());
                takeMore();
            }
            if (ours && !words.empty()) {
                return fail(fmt::format("\"{}\" is one word too many.", words.front()));
            }
        }
        if (!ours) {
            return fail(ours.error());
        }
        // The file's settings come first, so that the command line overrides them.
        if (const auto at = std::ranges::find(*ours, "--config", &Given::name); at != ours->end()) {
            const auto config = readConfig(at->value.value_or(""), longNames(false), longNames(true));
            auto settings = config ? config->options : Words();
            const auto earlier = config ? takeOptions(settings) : fail(config.error());
            if (const auto applied = earlier ? apply(*earlier) : fail(earlier.error()); !applied) {
                return fail(config ? *at->value + ": " + applied.error().message : applied.error().message);
            }
            words = words.empty() ? config->command : words;
        }
        if (const auto applied = apply(*ours); !applied) {
            return fail(applied.error());
        }
        auto& session = arguments_.session;
        if (!arguments_.answer && (attach ? session.attachJob.has_value() == session.attachPid.has_value()
                                          : session.attachPid.has_value())) {
            return fail("Write `rankdbg attach JOBID` or `rankdbg attach --pid PID`.");
        }
        session.command = std::move(words);
        return arguments_;
    }

private:
    static bool takeWord(Words& words, std::string_view word) {
        const bool there = !words.empty() && words.front() == word;
        words.erase(words.begin(), words.begin() + (there ? 1 : 0));
        return there;
    }

    struct Given {
        std::string name;
        std::optional<std::string> value;
    };

    void option(const std::string& names, const std::string& valueName, const std::string& help,
                Setter setter) {
        setters_[app_.add_option(names, help)->type_name(valueName)->group(group_)] = std::move(setter);
    }

    void flag(const std::string& names, const std::string& help, std::function<void()> action) {
        setters_[app_.add_flag(names, help)->group(group_)] = [action =
                                                                   std::move(action)](const std::string&) {
            action();
            return Result<>();
        };
    }

    void addLaunchOptions() {
        auto& o = arguments_.session;
        group_ = "Launching";
        option("-n,--ntasks", "N", "Start N ranks", number(o.tasks));
        option("--launcher", "WORDS", "Start them with this, such as \"srun --mpi=pmix\"", text(o.launcher));
        option("--submit", "NAME", "Submit to slurm, gridengine, pbs, lsf or auto", text(o.scheduler));
        option("-N,--nodes", "N", "Ask for N nodes", number(o.nodes));
        option("--time", "TIME", "The time limit, in minutes or H:M:S (default 30)",
               [&o](const std::string& value) {
                   return launcher::parseTimeLimit(value).map([&](int) { o.time = value; });
               });
        option("--partition", "NAME", "The partition or queue", text(o.partition));
        option("--account", "NAME", "The account or project to charge", text(o.account));
        option("--module", "NAME", "Load this module first (repeatable)", list(o.modules));
        option("--submit-arg", "WORD", "Pass this to the submit command (repeatable)",
               list(o.submitArguments));
        option("--script", "FILE", "Run your own batch script, unchanged", text(o.script));
        flag("--inside", "Run the session in the job, if nodes cannot connect back",
             [this] { arguments_.inside = true; });
        option("--pid", "PID", "For attach: the job's mpirun or mpiexec", number(o.attachPid));
        option("--config", "FILE", "Read options from a TOML file",
               [](const std::string&) { return Result<>(); });
    }

    void addDebugOptions() {
        auto& o = arguments_.session;
        group_ = "Debugging";
        option("--stop", "all|single", "What a breakpoint stops (default all)",
               choice(o.stop, "all, single"));
        option("--grace", "MS", "How long ranks get to reach a breakpoint (default 200)", number(o.grace, 0));
        option("--start-at", "init|main", "Where ranks first stop (default init)",
               choice(o.startAt, "init, main"));
        option("--ranks", "SET", "Debug only these ranks; the others run free",
               [&o](const std::string& value) {
                   const auto ranks = RankSet::parse(value);
                   o.ranks = ranks ? std::optional(*ranks) : std::nullopt;
                   return value == "all" || (ranks && !ranks->empty())
                              ? Result<>()
                              : fail(ranks ? Error{"It names no rank. Write ranks such as 0-3,7."}
                                           : ranks.error());
               });
        option("--program", "NAME", "Of several MPI programs, debug this one", text(o.program));
        option("--nth", "N", "Debug the Nth MPI program that starts (default 1)", number(o.nth));
        flag("--no-record", "Keep no records of MPI calls; `why` then has only stacks",
             [&o] { o.recordCalls = false; });
        option("--gdb", "PATH", "The GDB to run on each node", text(o.gdb));
        option("--ranks-per-gdb", "N", "How many ranks share a GDB (default 16)", number(o.ranksPerGdb));
        option("--lost-after", "SECONDS", "How long a job outlives its network (default 60)",
               number(o.lostGraceSeconds, 3));
        flag("--listen-all", "Accept other hosts, whatever the launch line",
             [&o] { o.listenEverywhere = true; });
        option("--log", "FOLDER", "Write each GDB's dialogue there",
               [&o](const std::string& value) -> Result<> {
                   std::error_code error;
                   std::filesystem::create_directories(value, error);
                   o.logDirectory = std::filesystem::absolute(value.empty() ? "." : value);
                   return error ? fail("Cannot make that folder: " + error.message() + '.') : Result<>();
               });
    }

    void addScriptOptions() {
        auto& a = arguments_;
        const auto script = [&a](bool isFile) {
            return [&a, isFile](const std::string& value) {
                a.script.push_back({isFile, value});
                return Result<>();
            };
        };
        group_ = "Scripting";
        option("--ex", "COMMAND", "Run this command; also written -ex (repeatable)", script(false));
        option("-x,--command-file", "FILE", "Run the commands in this file (repeatable)", script(true));
        flag("--batch", "End after the commands; without any, run the job", [&a] { a.session.batch = true; });
        flag("--json", "Write JSON Lines and nothing else", [&a] { a.json = true; });
        option("--timeout", "SECONDS", "Bound each command's wait", seconds(a.session.timeout));
        option("--hang-after", "SECONDS", "Look for a deadlock after so long in one MPI call (default 10)",
               seconds(a.session.hangAfter));
        option("--start-timeout", "SECONDS", "In a batch run, bound the wait for MPI_Init (default 60)",
               seconds(a.session.startTimeout));
        group_ = "About";
        flag("-h,--help", "Show this", [this] { arguments_.answer = help(); });
        flag("--version", "Show the version", [&a] { a.answer = "rankdbg " RANKDBG_VERSION "\n"; });
        flag("--command-reference", "Show every command, as Markdown",
             [&a] { a.answer = commandReferenceMarkdown(); });
    }

    [[nodiscard]] std::string help() const {
        CLI::Formatter formatter;
        formatter.column_width(28);
        return synopsis + formatter.make_groups(&app_, CLI::AppFormatMode::Normal);
    }

    [[nodiscard]] Words longNames(bool flags) const {
        Words names;
        for (const auto& [option, setter] : setters_) {
            if ((option->get_expected_max() == 0) == flags) {
                names.push_back(option->get_lnames().front());
            }
        }
        return names;
    }

    // Takes our options off the front. CLI11's own parser would look for them in the launch line too.
    Result<std::vector<Given>> takeOptions(Words& words) {
        std::vector<Given> given;
        auto word = words.begin();
        while (word != words.end() && word->starts_with('-') && *word++ != "--") {
            auto found = splitOption(*(word - 1));
            const auto* option = app_.get_option_no_throw(found.name);
            if (option == nullptr) {
                return fail(unknown(*(word - 1)));
            }
            const bool takesValue = option->get_expected_max() > 0;
            if (takesValue && !found.value && word != words.end()) {
                found.value = *word++;
            }
            if (takesValue != found.value.has_value()) {
                return fail(takesValue
                                ? fmt::format("{} needs a value: {}.", found.name, option->get_type_name())
                                : found.name + " takes no value.");
            }
            given.push_back(std::move(found));
        }
        dashes_ = word != words.begin() && *(word - 1) == "--";
        words.erase(words.begin(), word);
        return given;
    }

    static Given splitOption(const std::string& word) {
        if (word == "-ex" || word == "-batch" || word == "-np") { // as GDB and mpirun spell them
            return {word == "-np" ? "-n" : '-' + word};
        }
        if (const auto equals = word.find('='); word.starts_with("--") && equals != std::string::npos) {
            return {word.substr(0, equals), word.substr(equals + 1)};
        }
        return word.size() > 2 && word[1] != '-' && isDigit(word[2])
                   ? Given{word.substr(0, 2), word.substr(2)}
                   : Given{word};
    }

    [[nodiscard]] std::string unknown(const std::string& word) const {
        Words names;
        for (const auto& [option, setter] : setters_) {
            names.push_back("--" + option->get_lnames().front());
        }
        return fmt::format("Unknown option {}.{} A launcher's options go after its name: rankdbg mpirun ...",
                           word, suggest(word.substr(0, word.find('=')), names));
    }

    Result<> apply(const std::vector<Given>& options) {
        for (const auto& [name, value] : options) {
            if (const auto set = setters_.at(app_.get_option(name))(value.value_or("")); !set) {
                return fail(name + ": " + set.error().message);
            }
        }
        return {};
    }

    CLI::App app_;
    std::map<const CLI::Option*, Setter> setters_;
    std::string group_;
    bool dashes_ = false; // `--` ended the options, so a program may be called `attach`
    Arguments arguments_;
};

Result<> checkCombination(const Arguments& arguments) {
    const auto& options = arguments.session;
    const bool forScheduler = options.nodes || options.time || options.partition || options.account ||
                              !options.submitArguments.empty() || arguments.inside;
    if (options.attachJob || options.attachPid) {
        return forScheduler || options.tasks || options.script || options.startAt == StartAt::Main
                   ? fail("`attach` takes no option that starts a job.")
                   : Result<>();
    }
    if (options.command.empty() && !options.script) {
        return fail("Name a program or a launch line, such as: rankdbg -n 4 ./a.out");
    }
    if (forScheduler && !options.scheduler) {
        return fail("-N, --time, --partition, --account, --submit-arg and --inside are for a scheduler. Add "
                    "--submit auto.");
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
    options.tasks = options.tasks ? options.tasks : options.nodes;
    options.nodes.reset();
    options.time = options.partition = options.account = std::nullopt;
    options.submitArguments.clear();
}

} // namespace

Result<Arguments> parseArguments(std::vector<std::string> words) {
    auto arguments = Parser().parse(std::move(words));
    if (!arguments || arguments->answer || arguments->action != Action::Debug) {
        return arguments;
    }
    if (const auto checked = checkCombination(*arguments); !checked) {
        return fail(checked.error());
    }
    if (arguments->inside && io::environmentVariable(insideVariable)) {
        becomeHosted(*arguments);
    }
    return arguments;
}

} // namespace rankdbg::cli
