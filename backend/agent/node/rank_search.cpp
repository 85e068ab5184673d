#include "agent/node/rank_search.hpp"

#include "base/text.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"
#include "rank_abi/mpi_libraries.hpp"
#include "rank_abi/rank_variables.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

bool hasJobMarks(int pid, const wire::Search& search) {
    auto environment = io::environmentOf(pid);
    return std::ranges::all_of(search.jobMarks, [&](const auto& mark) {
        return std::ranges::count(mark.second, environment[mark.first]) > 0;
    });
}

// Parents come before their children.
std::vector<int> processesOfJob(const wire::Search& search) {
    if (search.launcherPid && search.launcherHost == io::hostName()) {
        return io::liveDescendants(*search.launcherPid);
    }
    std::vector<int> found;
    for (const int pid : io::liveDescendants(0)) {
        const auto words = io::commandLineOf(pid);
        if (search.daemonMark && io::isOurs(pid) &&
            std::ranges::find(words, *search.daemonMark) != words.end()) {
            const auto below = io::liveDescendants(pid);
            found.insert(found.end(), below.begin(), below.end());
        } else if (!search.jobMarks.empty() && io::isOurs(pid) && hasJobMarks(pid, search)) {
            found.push_back(pid);
        }
    }
    return found;
}

std::optional<Identity> identify(int pid) {
    auto environment = io::environmentOf(pid);
    for (const auto& variables : handshake::rankVariables) {
        const auto rank = parseInt(environment[variables.rank]);
        const auto size = parseInt(environment[variables.size]);
        if (rank && size && *rank >= 0 && *rank < *size && *size <= RankSet::maxRanks) {
            return Identity{
                Rank{*rank}, *size, pid, pid, false, programOf(pid), environment[handshake::worldVariable]};
        }
    }
    return std::nullopt;
}

// Wrapper scripts have a rank's variables too. MPI may also be linked into the program itself.
bool hasMpi(int pid, std::map<std::string, bool>& linksStatically) {
    constexpr std::size_t largestProgram = std::size_t{1} << 30U;
    const auto maps = io::readFile(fmt::format("/proc/{}/maps", pid)).value_or("");
    if (std::ranges::any_of(mpi::libraryPrefixes, [&](const char* prefix) {
            return maps.find(std::string("/") + prefix) != std::string::npos;
        })) {
        return true;
    }
    const auto program = programOf(pid);
    if (!linksStatically.contains(program)) {
        const auto bytes = io::readFile(fmt::format("/proc/{}/exe", pid), largestProgram).value_or("");
        linksStatically[program] =
            !baseName(program).starts_with("rankdbg-") && bytes.find("PMPI_Comm_rank") != std::string::npos;
    }
    return linksStatically[program];
}

} // namespace

std::vector<Identity> findRanks(const wire::Search& search) {
    std::vector<Identity> ranks;
    ranks.reserve(search.cores.size());
    for (const auto& core : search.cores) {
        ranks.push_back(
            {Rank{core.rank}, core.size, 0, core.thread, false, core.program, core.world, {}, core});
    }
    std::map<std::string, bool> linksStatically; // by program, since finding out means reading it
    for (const int pid : processesOfJob(search)) {
        const auto identity = identify(pid);
        if (!identity) {
            continue;
        }
        const auto isParent = [&](const Identity& known) { // a rank's children inherit its variables
            return known.rank == identity->rank && known.size == identity->size &&
                   known.world == identity->world;
        };
        if (std::ranges::none_of(ranks, isParent) && hasMpi(pid, linksStatically)) {
            ranks.push_back(*identity);
        }
    }
    return ranks;
}

} // namespace rankdbg::agent
