#include "session/nodes/world_selector.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

wire::down::Verdict WorldSelector::admit(const wire::up::Claim& claim) {
    const auto known = std::ranges::find_if(worlds_, [&](const World& world) {
        return world.size == claim.size && world.name == claim.world &&
               !world.arrived.intersects(claim.ranks);
    });
    World& world = known != worlds_.end() ? *known : open(claim);
    world.arrived |= claim.ranks;
    return {claim.ticket, world.chosen, world.chosen ? claim.ranks & choice()->debugged : RankSet()};
}

WorldSelector::World& WorldSelector::open(const wire::up::Claim& claim) {
    World world{claim.size, claim.world, std::string(baseName(claim.program))};
    world.path = claim.program;
    world.candidate = !options_.program || baseName(*options_.program) == world.program;
    const auto earlier = std::ranges::count(worlds_, true, &World::candidate);
    world.chosen = world.candidate && earlier + 1 == options_.nth;
    const auto twins = std::ranges::count_if(worlds_, [&](const World& other) {
        return other.size == claim.size && other.program == world.program;
    });
    if (!world.chosen && claim.size == 1 && twins == 1) {
        emit_(event::Notice{
            Severity::Warning,
            fmt::format(
                "Several processes of {} are each rank 0 of 1, and only one is debugged. If they should be "
                "one job, the launcher does not fit the program's MPI: use that MPI's own mpirun or "
                "mpiexec, or for MPICH `srun --mpi=pmi2`.",
                world.program)});
    } else if (!world.chosen && (claim.size > 1 || twins == 0)) {
        const auto position = std::ranges::count(worlds_, world.program, &World::program) + 1;
        emit_(event::Notice{Severity::Info,
                            fmt::format("{} ({} ranks) runs without the debugger. To debug it instead, give "
                                        "--program {}{}.",
                                        world.program, claim.size, shellQuote(world.program),
                                        position > 1 ? fmt::format(" --nth {}", position) : "")});
    }
    return worlds_.emplace_back(std::move(world));
}

std::optional<WorldSelector::Choice> WorldSelector::choice() const {
    const auto chosen = std::ranges::find(worlds_, true, &World::chosen);
    if (chosen == worlds_.end()) {
        return std::nullopt;
    }
    const auto every = RankSet::firstN(chosen->size);
    return Choice{chosen->size, every & options_.ranks.value_or(every), chosen->arrived, chosen->path};
}

std::vector<std::string> WorldSelector::others() const {
    std::vector<std::string> programs;
    for (const auto& world : worlds_) {
        if (!world.chosen) {
            programs.push_back(world.program);
        }
    }
    return programs;
}

} // namespace rankdbg::session
