#include "diagnosis/diagnose.hpp"

#include "diagnosis/causes.hpp"
#include "diagnosis/situations.hpp"
#include "diagnosis/unknowns.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>

namespace rankdbg::diagnosis {
namespace {

bool isPollingProbe(const Wait& wait) {
    return mpi::specOf(wait.thread->call.id).role == mpi::Role::TryProbe;
}

} // namespace

event::Diagnosis diagnose(const Evidence& evidence) {
    const JobView job(evidence);
    const WaitGraph graph(job);
    const auto gaps = describeGaps(job, RankSet::firstN(job.size()));
    RankCollector stuck;
    bool anyAble = false;
    for (int rank = 0; rank < job.size(); ++rank) {
        if (graph.stuck(rank)) {
            stuck.add(rank);
        } else {
            anyAble = anyAble || !job[rank].gone();
        }
    }
    const bool proved = !stuck.empty() && gaps.empty();
    const bool waiting = std::ranges::any_of(graph.waits(), [&](const Wait& wait) {
        return !wait.needs.empty() || isPollingProbe(wait) || !gaps.empty();
    });

    event::Diagnosis result{.groups = describeSituations(job, graph, proved),
                            .causes = findDisagreements(job)};
    std::vector<std::string> more;
    if (proved) {
        result.verdict = Verdict::Deadlock;
        result.text = anyAble ? fmt::format("Deadlock: {} can never go on.", subject(stuck.set()))
                              : "Deadlock: no rank can go on.";
        const Cycles cycles(job, graph);
        more = explainDeadlock(job, graph, cycles, !result.causes.empty());
        std::ranges::stable_partition(
            result.groups, [&](const auto& row) { return row.ranks.intersects(cycles.members()); });
    } else if (const auto unknowns = explainUnknowns(job, graph);
               waiting || !unknowns.empty() || (!result.causes.empty() && !graph.waits().empty())) {
        result.verdict = Verdict::Waiting;
        result.text = "Waiting: no deadlock is proved.";
        more = explainWaiting(job, graph);
        more.insert(more.end(), unknowns.begin(), unknowns.end());
    } else {
        result.text = "Progressing: no rank waits for one that has not arrived.";
    }
    result.causes.insert(result.causes.end(), more.begin(), more.end());
    for (const auto& gap : gaps) {
        result.causes.push_back(gap + " So nothing can be proved.");
    }
    result.text += '\n' + tabulateSituations(result.groups);
    for (const auto& cause : result.causes) {
        result.text += cause + '\n';
    }
    return result;
}

Yielding whoCouldYield(const Evidence& evidence) {
    const JobView job(evidence);
    const WaitGraph graph(job);
    const Cycles cycles(job, graph);
    RankCollector inCycle;
    RankCollector forsaken;
    const auto lacksGoneRank = [&](const Need& need) {
        return need.peers != nullptr ? std::ranges::any_of(need.peers->list(),
                                                           [&](Rank peer) { return job[peer.value].gone(); })
                                     : need.peer >= 0 && job[need.peer].gone();
    };
    for (const Wait& wait : graph.waits()) {
        if (wait.certain || !graph.stuck(wait.rank)) {
            continue;
        }
        if (cycles.members().contains(Rank{wait.rank})) {
            inCycle.add(wait.rank);
        } else if (std::ranges::any_of(wait.needs, lacksGoneRank)) {
            forsaken.add(wait.rank);
        }
    }
    return {inCycle.set(), forsaken.set()};
}

std::vector<std::string> disagreements(const Evidence& evidence) {
    return findDisagreements(JobView(evidence));
}

std::string explainEarlyExit(const Group<Place>& exit) {
    return fmt::format("{} exited with code 0{}, without MPI_Finalize. A launcher may end the job for that.",
                       capitalised(subject(exit.ranks)),
                       exit.value.line ? atPlace(exit.value) : " by a return from the main program");
}

} // namespace rankdbg::diagnosis
