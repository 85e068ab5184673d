#include "cli/options/option_table.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "scheduler/schedulers.hpp"
#include "syntax/commands/command_table.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::cli {
namespace {

using Words = std::vector<std::string>;
using Setter = OptionSet::Setter;

constexpr const char* synopsis = R"(rankdbg: a parallel debugger for MPI jobs

  rankdbg [OPTIONS] mpirun -n 4 ./solver in.nml     any launch line
  rankdbg [OPTIONS] -n 4 ./solver in.nml            with the launcher that fits the program's MPI
  rankdbg --submit slurm -N 2 -n 8 ./solver in.nml  through the scheduler
  rankdbg --submit slurm --script job.sh            your own batch script
  rankdbg attach JOBID | attach --pid LAUNCHER_PID  a job that is already running
  rankdbg cores PROGRAM CORE...                     the core files that a job left
  rankdbg --batch --report bug.html LAUNCH_LINE     unattended, with a report
  rankdbg REPORT.json                               look at a saved report
  rankdbg gui [the same]                            in a window
  rankdbg dap                                       for an editor: the Debug Adapter Protocol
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
        const int number = *parsed;
        target = Target(number);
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

void addLaunchOptions(OptionSet& set, Arguments& a) {
    auto& o = a.session;
    set.heading("Launching");
    set.option("-n,--ntasks", "N", "Start N ranks", number(o.tasks));
    set.option("--launcher", "WORDS", "Start them with this, such as \"srun --mpi=pmix\"", text(o.launcher));
    set.option("--submit", "NAME", "Submit to slurm, gridengine, pbs, lsf or auto", text(o.scheduler));
    set.option("-N,--nodes", "N", "Ask for N nodes", number(o.nodes));
    set.option("--ntasks-per-node", "N", "Ask for N ranks on each node", number(o.resources.tasksPerNode));
    set.option("--cpus-per-task", "N", "Ask for N threads for each rank", number(o.resources.cpusPerTask));
    set.option("--mem", "SIZE", "Ask for so much memory on each node, such as 16G",
               [&o](const std::string& value) {
                   return launcher::parseMemory(value).map(
                       [&](int megabytes) { o.resources.megabytesPerNode = megabytes; });
               });
    set.option("--gpus-per-node", "N", "Ask for N GPUs on each node", number(o.resources.gpusPerNode));
    set.option("--qos", "NAME", "The quality of service", text(o.resources.qos));
    set.option("--time", "TIME", "The time limit, in minutes or H:M:S (default 30)",
               [&o](const std::string& value) {
                   return launcher::parseTimeLimit(value).map([&](int) { o.time = value; });
               });
    set.option("--partition", "NAME", "The partition or queue", text(o.partition));
    set.option("--account", "NAME", "The account or project to charge", text(o.account));
    set.option("--module", "NAME", "Load this module first (repeatable)", list(o.modules));
    set.option("--submit-arg", "WORD", "Pass this to the submit command (repeatable)",
               list(o.submitArguments));
    set.option("--script", "FILE", "Run your own batch script, unchanged", text(o.script));
    set.flag("--inside", "Run the session in the job, if nodes cannot connect back",
             [&a] { a.inside = true; });
    set.option("--pid", "PID", "For attach: the job's mpirun or mpiexec", number(o.attachPid));
    set.option("--config", "FILE", "Read options from a TOML file",
               [](const std::string&) { return Result<>(); });
    set.option("--cwd", "FOLDER", "Change to this folder first", text(a.folder));
    set.option("--env", "NAME=VALUE", "Set this variable first (repeatable)", list(a.environment));
    set.flag("--dry-run", "Show the command and the script, and start nothing", [&a] { a.dryRun = true; });
    set.flag("--browse", "For serve: read the program's files, and start nothing", [&o] { o.browse = true; });
    set.flag("--site", "List the schedulers, partitions and jobs to attach to", [&a] { a.site = true; });
}

void addDebugOptions(OptionSet& set, session::Options& o) {
    set.heading("Debugging");
    set.option("--stop", "all|single", "What a breakpoint stops (default all)",
               choice(o.stop, "all, single"));
    set.option("--grace", "MS", "How long ranks get to reach a breakpoint (default 200)", number(o.grace, 0));
    set.option("--start-at", "init|main", "Where ranks first stop (default init)",
               choice(o.startAt, "init, main"));
    set.option(
        "--ranks", "SET", "Debug only these ranks; the others run free", [&o](const std::string& value) {
            const auto ranks = RankSet::parse(value);
            o.ranks = ranks ? std::optional(*ranks) : std::nullopt;
            return value == "all" || (ranks && !ranks->empty())
                       ? Result<>()
                       : fail(ranks ? Error{"It names no rank. Write ranks such as 0-3,7."} : ranks.error());
        });
    set.option("--program", "NAME", "Of several MPI programs, debug this one", text(o.program));
    set.option("--nth", "N", "Debug the Nth MPI program that starts (default 1)", number(o.nth));
    set.option("--max-values", "N", "Summarise beyond N different values (default 1000; none in JSON)",
               number(o.mostValues, 2));
    set.flag("--no-record", "Keep no records of MPI calls; `why` then has only stacks",
             [&o] { o.recordCalls = false; });
    set.flag("--no-patches", "Test conditions in the debugger, never inside the ranks",
             [&o] { o.patches = false; });
    set.option("--source-dir", "FOLDER", "Search here for sources that have moved (repeatable)",
               list(o.sourceFolders));
    set.option("--source-map", "FROM=TO", "Sources built in FROM are now in TO (repeatable)",
               [&o](const std::string& value) -> Result<> {
                   const auto at = value.find('=');
                   if (at == 0 || at == std::string::npos || at + 1 == value.size()) {
                       return fail(
                           fmt::format("\"{}\" is not FROM=TO, as in /build/src=/home/me/src.", value));
                   }
                   o.sourceMap.emplace_back(value.substr(0, at), value.substr(at + 1));
                   return {};
               });
    set.option("--gdb", "PATH", "The GDB to run on each node", text(o.gdb));
    set.option("--ranks-per-gdb", "N", "How many ranks share a GDB (default 16)", number(o.ranksPerGdb));
    set.option("--lost-after", "SECONDS", "How long a job outlives its network (default 60)",
               number(o.lostGraceSeconds, 3));
    set.flag("--listen-all", "Accept other hosts, whatever the launch line",
             [&o] { o.listenEverywhere = true; });
    set.option("--log", "FOLDER", "Write each GDB's dialogue there",
               [&o](const std::string& value) -> Result<> {
                   std::error_code error;
                   std::filesystem::create_directories(value, error);
                   o.logDirectory = std::filesystem::absolute(value.empty() ? "." : value);
                   return error ? fail("Cannot make that folder: " + error.message() + '.') : Result<>();
               });
}

Result<> readSuppressions(const std::string& path, session::Options& options) {
    constexpr std::size_t largest = 1U << 20U;
    const auto text = io::readFile(path, largest);
    const auto lines = text.and_then(parseSuppressions);
    if (!lines) {
        return fail(text ? path + ": " + lines.error().message : text.error().message);
    }
    options.suppressions.insert(options.suppressions.end(), lines->begin(), lines->end());
    return {};
}

void addCheckOptions(OptionSet& set, session::Options& o) {
    set.heading("Checks");
    set.flag("--check-mpi", "Check every MPI call, and stop in the one that is wrong",
             [&o] { o.checkMpi = true; });
    set.flag("--check-memory", "Check the heap: overruns, use after free, bad frees and leaks",
             [&o] { o.checkMemory = true; });
    set.option("--guard-page", "above|below|none", "Which end of a block has the guard page (default above)",
               [&o](const std::string& value) -> Result<> {
                   o.guardPage = value;
                   return value == "above" || value == "below" || value == "none"
                              ? Result<>()
                              : fail(fmt::format("\"{}\" is not above, below or none.", value));
               });
    set.option("--save-run", "FOLDER", "Keep this run as a reference; a second one learns what varies",
               text(o.saveRun));
    set.option("--save-limit", "SIZE", "Beyond so much data, save only hashes and sums (default 4G)",
               [&o](const std::string& value) {
                   return launcher::parseMemory(value).map(
                       [&](int megabytes) { o.saveMegabytes = megabytes; });
               });
    set.option("--against", "FOLDER", "Stop where this run first differs from the saved one",
               text(o.against));
    set.option(
        "--tolerance", "RELATIVE", "What reals may differ by, such as 1e-12 (default 0)",
        [&o](const std::string& value) -> Result<> {
            auto plain = toLower(value);
            std::ranges::replace(plain, 'd', 'e'); // as Fortran writes it
            char* end = nullptr;
            o.tolerance = std::strtod(plain.c_str(), &end);
            return !plain.empty() && *end == '\0' && *o.tolerance >= 0 && *o.tolerance < 1
                       ? Result<>()
                       : fail(fmt::format("\"{}\" is not a number from 0 to below 1, such as 1e-12.", value));
        });
    set.option("--suppress", "FILE", "Findings to leave out, by kind and place (repeatable)",
               [&o](const std::string& path) { return readSuppressions(path, o); });
}

void addScriptOptions(OptionSet& set, Arguments& a) {
    const auto script = [&a](bool isFile) {
        return [&a, isFile](const std::string& value) {
            a.script.push_back({isFile, value});
            return Result<>();
        };
    };
    set.heading("Scripting");
    set.option("--ex", "COMMAND", "Run this command; also written -ex (repeatable)", script(false));
    set.option("-x,--command-file", "FILE", "Run the commands in this file (repeatable)", script(true));
    set.flag("--batch", "End after the commands; without any, run the job", [&a] { a.session.batch = true; });
    set.flag("--json", "Write JSON Lines and nothing else", [&a] { a.json = true; });
    set.flag("--check", "Look for mistakes in the commands, and start nothing", [&a] { a.checkOnly = true; });
    set.option("--timeout", "SECONDS", "Bound each command's wait", seconds(a.session.timeout));
    set.option("--hang-after", "SECONDS", "Look for a deadlock after so long in one MPI call (default 10)",
               seconds(a.session.hangAfter));
    set.option("--start-timeout", "SECONDS", "In a batch run, bound the wait for MPI_Init (default 60)",
               seconds(a.session.startTimeout));
}

void addReportOptions(OptionSet& set, Arguments& a) {
    set.heading("Reports");
    set.option("--report", "FILE", "Keep a report: .html, .json or .txt (repeatable)", list(a.reports));
    set.option("--junit", "FILE", "Keep one as JUnit XML, for CI", text(a.junit));
    set.flag("--report-env", "Put the ranks' environment in it, secrets and all",
             [&a] { a.reportEnvironment = true; });
    set.option("--snapshot-before", "SECONDS", "Take a snapshot so long before the time limit (default 60)",
               seconds(a.snapshotBefore));
    set.option("--labels", "yes|no", "Label output by rank (default yes; no for a report without commands)",
               [&a](const std::string& value) {
                   a.labels = value == "yes";
                   return value == "yes" || value == "no"
                              ? Result<>()
                              : fail(fmt::format("\"{}\" is not one of yes, no.", value));
               });
}

void addAboutOptions(OptionSet& set, Arguments& a) {
    set.heading("About");
    set.flag("-h,--help", "Show this", [&a, &set] { a.answer = synopsis + set.help(); });
    set.flag("--version", "Show the version", [&a] { a.answer = "rankdbg " RANKDBG_VERSION "\n"; });
    set.flag("--command-reference", "Show every command, as Markdown",
             [&a] { a.answer = commandReferenceMarkdown(); });
}

} // namespace

void addOptions(OptionSet& set, Arguments& arguments) {
    addLaunchOptions(set, arguments);
    addDebugOptions(set, arguments.session);
    addCheckOptions(set, arguments.session);
    addScriptOptions(set, arguments);
    addReportOptions(set, arguments);
    addAboutOptions(set, arguments);
}

} // namespace rankdbg::cli
