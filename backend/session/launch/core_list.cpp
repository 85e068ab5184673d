#include "session/launch/core_list.hpp"

#include "base/text.hpp"
#include "io/core_file.hpp"
#include "io/files.hpp"
#include "rank_abi/rank_variables.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <set>

namespace rankdbg::session {
namespace {

// Thousands of cores name the same few files.
class Builds {
public:
    bool differs(const std::string& path, const std::string& buildId) {
        const auto [known, isNew] = ids_.try_emplace(path);
        if (isNew) {
            known->second = io::buildIdOf(path).value_or("");
        }
        return !buildId.empty() && known->second != buildId;
    }

private:
    std::map<std::string, std::string> ids_;
};

// GDB would read a core by another build's debug information, and show wrong lines and values.
Result<std::string> programFor(const std::string& path, const io::CoreFile& core, const std::string& named,
                               Builds& builds) {
    if (!builds.differs(named, core.program.buildId)) {
        return named;
    }
    const bool otherProgram = baseName(core.program.path) != baseName(named); // as in an MPMD job
    if (otherProgram && !builds.differs(core.program.path, core.program.buildId)) {
        return core.program.path;
    }
    return fail(fmt::format("{} is from {}, and {} is another build or program. Name the very file that ran.",
                            path, core.program.path, named));
}

void identify(wire::Core& core, io::Settings environment) {
    for (const auto& variables : handshake::rankVariables) {
        const auto rank = parseInt(environment[variables.rank]).value_or(-1);
        const auto size = parseInt(environment[variables.size]).value_or(0);
        if (core.size == 0 && rank >= 0 && rank < size && size <= RankSet::maxRanks) {
            core.rank = rank;
            core.size = size;
        }
    }
    for (const char* name : {"SLURMD_NODENAME", "MPIR_CVAR_CH3_INTERFACE_HOSTNAME", "PMIX_HOSTNAME"}) {
        core.host = environment[name].empty() ? core.host : environment[name];
    }
    core.world = environment[handshake::worldVariable];
}

using Warn = std::function<void(const std::string&)>;

// A made-up rank beside real ones would pass for real, so either all ranks are known or none is.
Result<> numberRanks(std::vector<wire::Core>& cores, const Warn& warn) {
    const auto unknown = [](const wire::Core& core) { return core.size == 0; };
    if (std::ranges::all_of(cores, unknown)) {
        warn("No core names its MPI rank, so they are numbered from 0 in the order given.");
        for (int rank = 0; auto& core : cores) {
            core.rank = rank++;
            core.size = static_cast<int>(cores.size());
        }
    }
    std::map<int, std::string> taken;
    const auto first = *std::ranges::find_if_not(cores, unknown);
    for (const auto& core : cores) {
        if (unknown(core)) {
            warn(core.path + " names no MPI rank, and is left out. Open it by itself.");
        } else if (const auto [other, isNew] = taken.emplace(core.rank, core.path);
                   !isNew || core.size != first.size || core.world != first.world) {
            return fail(fmt::format("{} and {} {}. Name the cores of one run, one for each rank.",
                                    isNew ? first.path : other->second, core.path,
                                    isNew ? "are from different runs"
                                          : fmt::format("are both of rank {}", core.rank)));
        }
    }
    std::erase_if(cores, unknown);
    return {};
}

} // namespace

Result<std::vector<wire::Core>> listCores(const std::string& program, const std::vector<std::string>& paths,
                                          const Emit& emit) {
    const auto named = std::filesystem::exists(program) ? std::filesystem::absolute(program).string()
                                                        : io::findProgram(program).value_or(program);
    if (const auto readable = io::buildIdOf(named); !readable) {
        return fail(readable.error().message + " Write `rankdbg cores PROGRAM CORE...`.");
    }
    const Warn warn = [&](const std::string& text) { emit(event::Notice{Severity::Warning, text}); };
    Builds builds;
    std::vector<wire::Core> cores;
    std::vector<std::string> refusals;
    std::set<std::string> changed;
    for (const auto& path : paths) {
        const auto file = io::readCore(path);
        const auto own =
            file.and_then([&](const auto& read) { return programFor(path, read, named, builds); });
        if (!own) {
            refusals.push_back(own.error().message);
            continue;
        }
        if (file->truncated) {
            warn(path + " is cut short, so its stacks and values may be missing. Check `ulimit -c` and the "
                        "disk quota.");
        }
        for (const auto& library : file->libraries) {
            if (builds.differs(library.path, library.buildId)) {
                changed.insert(library.path);
            }
        }
        identify(cores.emplace_back(wire::Core{
                     .path = path, .program = *own, .thread = file->thread, .signal = file->signal}),
                 file->environment);
    }
    if (cores.empty()) {
        return fail(refusals.front());
    }
    for (const auto& refusal : refusals) {
        warn(refusal + " It is left out.");
    }
    if (!changed.empty()) {
        warn(
            fmt::format("These libraries are missing here or have changed since the run, so stacks that pass "
                        "through them can be wrong: {}. Open the cores where the job ran.",
                        join({changed.begin(), changed.end()}, ", ")));
    }
    return numberRanks(cores, warn).map([&] { return cores; });
}

} // namespace rankdbg::session
