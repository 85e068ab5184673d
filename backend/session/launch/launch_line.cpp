#include "session/launch/launch_line.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "rank_abi/mpi_libraries.hpp"
#include "scheduler/schedulers.hpp"
#include "session/launch/script_checks.hpp"

#include <array>
#include <filesystem>
#include <fmt/core.h>
#include <unistd.h>

namespace rankdbg::session {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

// "mpirun" for /usr/bin/mpirun.openmpi.
std::string_view stemOf(std::string_view path) {
    return baseName(path).substr(0, baseName(path).find('.'));
}

// These start ranks on other hosts without being told to.
bool isClusterLauncher(std::string_view path) {
    return isAnyOf(stemOf(path), {"srun", "aprun", "jsrun", "ibrun", "salloc", "mpirun_rsh"});
}

bool isLauncher(std::string_view path) {
    return isClusterLauncher(path) || isAnyOf(stemOf(path), {"mpirun", "mpiexec", "orterun", "prterun"});
}

// By its second word, since a program may well be called flux.
bool startsThroughFlux(const Words& line) {
    return line.size() > 2 && baseName(line[0]) == "flux" && isAnyOf(line[1], {"run", "mini"});
}

Result<std::string> locate(const std::string& name) {
    if (auto found = io::findProgram(name)) {
        return *found;
    }
    if (auto here = io::findProgram("./" + name)) { // as mpirun does
        return *here;
    }
    std::error_code ignored;
    if (fs::exists(name, ignored)) {
        return fail(fmt::format("Cannot run {}: {}", name,
                                fs::is_directory(name, ignored) ? "it is a folder. Name the program in it."
                                                                : "it is not executable. Try `chmod +x`."));
    }
    return fail(fmt::format("Cannot run {}: no such program. {}", name,
                            isLauncher(name) ? "Load your MPI's module, or give the launcher's full path."
                                             : "Check its path, and that it is built."));
}

struct LinkedMpi {
    bool isBinary = false;
    std::optional<std::string> family; // as Debian names its launchers
    fs::path library;
};

LinkedMpi findLinkedMpi(const std::string& program) {
    const auto listing = io::capture({.argv = {"ldd", program}}, durations::listLibraries);
    LinkedMpi mpi{.isBinary = listing && listing->exit.clean()};
    for (const auto line : split(mpi.isBinary ? std::string_view(listing->out) : "", '\n')) {
        const auto [name, rest] = splitWord(line); // libmpi.so.40 => /usr/lib/libmpi.so.40 (0x...)
        if (mpi::isMpiLibrary(std::string(name).c_str())) {
            const bool openMpi = name.starts_with("libmpi_ibm") ||
                                 (name.starts_with("libmpi.so") && !name.starts_with("libmpi.so.12"));
            mpi.family = openMpi ? "openmpi" : "mpich";
            const auto path = splitWord(rest).second;
            mpi.library = path.starts_with('/') ? path.substr(0, path.rfind(" (")) : "";
        }
    }
    return mpi;
}

// The launcher installed with the program's MPI: another MPI's would start every process as rank 0 of 1.
std::string launcherFor(const LinkedMpi& mpi) {
    const auto name = "mpiexec." + mpi.family.value_or("");
    std::error_code ignored;
    auto prefix = fs::weakly_canonical(mpi.library.parent_path(), ignored);
    for (int up = 0; up < 3 && prefix.has_relative_path(); ++up) {
        prefix = prefix.parent_path();
        for (const auto& candidate : {prefix / "bin" / name, prefix / "bin" / "mpiexec"}) {
            if (const auto found = io::findProgram(candidate)) {
                // By its bare name where that finds it: Open MPI takes a full path for its --prefix.
                return io::findProgram(candidate.filename()) == found ? candidate.filename().string()
                                                                      : *found;
            }
        }
    }
    return io::findProgram(name) ? name : "mpirun";
}

std::optional<int> countTasks(const Words& launchLine) {
    std::optional<int> tasks;
    bool counted = false; // in this part of an MPMD line; a later -n is the program's
    for (std::size_t i = 1; i + 1 < launchLine.size(); ++i) {
        counted = counted && launchLine[i] != ":";
        const auto count = parseInt(launchLine[i + 1]);
        if (!counted && count && isAnyOf(launchLine[i], {"-n", "-np", "--np", "--ntasks"})) {
            tasks = tasks.value_or(0) + *count;
            counted = true;
        }
    }
    return tasks;
}

bool namesHosts(const Words& launchLine) {
    return std::ranges::any_of(launchLine, [](std::string_view word) {
        const auto option = word.substr(0, word.find('='));
        return isClusterLauncher(word) ||
               isAnyOf(option, {"-H", "-host", "--host", "-hosts", "-hostfile", "--hostfile", "-machinefile",
                                "--machinefile", "-f", "-rf", "--rankfile"});
    });
}

// As a scheduler would run it: through its #! line, whether or not it is executable.
Result<Words> scriptCommand(const std::string& script) {
    const auto text = io::readFile(script);
    if (!text) {
        return fail(text.error());
    }
    if (const auto fit = checkScript(script, true); !fit) {
        return fail(fit.error());
    }
    Words argv = {"/bin/sh"};
    if (text->starts_with("#!")) {
        const auto [interpreter, option] = splitWord(std::string_view(*text).substr(2, text->find('\n') - 2));
        argv = {std::string(interpreter)};
        if (!option.empty()) {
            argv.emplace_back(option);
        }
    }
    argv.push_back(fs::absolute(script));
    return argv;
}

} // namespace

Result<LaunchLine> planLaunch(const Options& options) {
    LaunchLine line{.argv = options.command, .tasks = options.tasks};
    line.otherHosts = options.scheduler || launcher::currentAllocation() || namesHosts(options.command) ||
                      startsThroughFlux(options.command) || options.launcher || options.script;
    if (const auto threads = options.resources.cpusPerTask) {
        // Since Slurm 22.05, srun does not take this over from its job.
        line.environment["SRUN_CPUS_PER_TASK"] = std::to_string(*threads);
        line.environment["OMP_NUM_THREADS"] =
            io::environmentVariable("OMP_NUM_THREADS").value_or(std::to_string(*threads));
    }
    if (options.script) {
        auto argv = scriptCommand(*options.script);
        if (!argv) {
            return fail(argv.error());
        }
        line.argv.insert(line.argv.begin(), argv->begin(), argv->end());
        line.program = baseName(*options.script);
        return line;
    }
    const std::string first = options.command.at(0);
    const auto found = locate(first);
    if (!found &&
        (options.modules.empty() || first.find('/') != std::string::npos)) { // a module may bring it
        return fail(found.error());
    }
    // A launcher's line may name a script too, and any other word of it is no script that begins with #!.
    const bool isLine = isLauncher(first) || startsThroughFlux(options.command);
    for (const auto& word : isLine ? options.command : Words{found.value_or(first)}) {
        if (const auto fit = io::findProgram(word) ? checkScript(*io::findProgram(word), false) : Result<>();
            !fit) {
            return fail(fit.error());
        }
    }
    line.program = baseName(first);
    if (isLine) {
        const auto program =
            std::ranges::find_if(options.command.begin() + 1, options.command.end(),
                                 [](const std::string& word) { return word.starts_with("./"); });
        line.program = program != options.command.end() ? baseName(*program) : line.program;
        line.tasks = options.tasks ? options.tasks : countTasks(options.command);
        return line;
    }
    line.argv[0] = first.find('/') == std::string::npos ? found.value_or(first) : first;
    line.tasks = options.tasksOfProgram();
    if (!line.tasks) {
        return line;
    }
    const auto mpi = findLinkedMpi(found.value_or(first));
    if (mpi.isBinary && !mpi.family && !line.program.starts_with("python") &&
        line.program != "rankdbg-rank") {
        line.doubt =
            first + " links no MPI library. If MPI is linked statically, put `rankdbg-rank` before it.";
    }
    Words launcher;
    for (auto rest = trim(options.launcher ? std::string_view(*options.launcher) : ""); !rest.empty();) {
        const auto [word, after] = splitWord(rest);
        launcher.emplace_back(word);
        rest = after;
    }
    if (launcher.empty()) {
        launcher = {options.modules.empty() ? launcherFor(mpi) : "mpirun"};
    }
    if (const auto usable = locate(launcher.front()); !usable && options.modules.empty()) {
        return fail(usable.error());
    }
    launcher.insert(launcher.end(),
                    {baseName(launcher.front()) == "mpirun_rsh" ? "-np" : "-n", std::to_string(*line.tasks)});
    line.argv.insert(line.argv.begin(), launcher.begin(), launcher.end());
    if (!line.otherHosts) {
        // Open MPI 4 and 5 otherwise refuse more ranks than a laptop has cores.
        line.environment = {{"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                            {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"}};
    }
    return line;
}

} // namespace rankdbg::session
