#include "supervisor/forwarding.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <algorithm>

namespace rankdbg::launcher {
namespace {

// As in `mpirun -x LD_PRELOAD=mine.so`, `env LD_PRELOAD=mine.so` and `mpiexec -genv LD_PRELOAD mine.so`.
void keepPreloadInLine(std::vector<std::string>& words, const std::string& preload) {
    constexpr std::string_view setting = "LD_PRELOAD=";
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (words[i].starts_with(setting)) {
            words[i].insert(setting.size(), preload + ':');
        } else if (i >= 2 && words[i - 1] == "LD_PRELOAD" &&
                   (words[i - 2] == "-genv" || words[i - 2] == "-env")) {
            words[i].insert(0, preload + ':');
        }
    }
}

// What Slurm's --export or SLURM_EXPORT_ENV must be, to pass on these variables as well.
std::string exportingToo(const std::string& theirs, const std::vector<std::string>& names) {
    const auto first = toLower(theirs.substr(0, theirs.find(',')));
    return first == "all" ? theirs
                          : join(names, ",") + (first == "none" || first.empty() ? "" : ',' + theirs);
}

// A job that was submitted with --export has SLURM_EXPORT_ENV, which limits what each srun passes on.
void forwardThroughSrun(io::Launch& launch, const std::vector<std::string>& names) {
    constexpr const char* variable = "SLURM_EXPORT_ENV";
    if (const auto theirs = io::environmentVariable(variable)) {
        launch.environment[variable] = exportingToo(*theirs, names);
    }
    constexpr std::string_view option = "--export=";
    const auto word =
        std::ranges::find_if(launch.argv, [&](const auto& one) { return one.starts_with(option); });
    if (baseName(launch.argv.front()) == "srun" && word != launch.argv.end()) {
        *word = std::string(option) + exportingToo(word->substr(option.size()), names);
    }
}

// Open MPI's mpirun gives ranks that it starts over ssh only the variables that it is told to. A file of
// -x lines tells it without touching the launch line, and unlike mca_base_env_list allows the user's own -x.
void forwardThroughSsh(io::Launch& launch, const std::string& listFile) {
    constexpr const char* files = "OMPI_MCA_mca_base_envar_file_prefix";
    const auto theirs = io::environmentVariable(files);
    launch.environment[files] = theirs ? *theirs + ',' + listFile : listFile;
    // Open MPI 5 reads no such file, and can only be told to forward everything.
    constexpr const char* everything = "PRTE_MCA_prte_fwd_environment";
    launch.environment[everything] = io::environmentVariable(everything).value_or("1");
}

// MVAPICH's mpirun_rsh passes on no variable unless it is told to.
void forwardThroughRsh(std::vector<std::string>& words) {
    const auto exports = [](const std::string& word) { return word == "-export" || word == "-export-all"; };
    if (baseName(words.front()) == "mpirun_rsh" && std::ranges::none_of(words, exports)) {
        words.insert(words.begin() + 1, "-export");
    }
}

} // namespace

void forwardToRanks(io::Launch& launch, const std::string& preload, const std::string& listFile) {
    // These variables are extended here and not in the session, since the job's modules may have set them.
    const auto extend = [&](const char* name, const std::string& ours) {
        const auto theirs = io::environmentVariable(name);
        launch.environment[name] = theirs ? ours + ':' + *theirs : ours;
    };
    extend("LD_PRELOAD", preload);
    extend("ASAN_OPTIONS", "verify_asan_link_order=0"); // or ASan refuses to load after our library
    std::vector<std::string> names;
    names.reserve(launch.environment.size());
    for (const auto& [name, value] : launch.environment) {
        names.push_back(name);
    }
    keepPreloadInLine(launch.argv, preload);
    forwardThroughSrun(launch, names);
    forwardThroughSsh(launch, listFile);
    forwardThroughRsh(launch.argv);
}

} // namespace rankdbg::launcher
