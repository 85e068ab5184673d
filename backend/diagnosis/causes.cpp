#include "diagnosis/causes.hpp"

#include "base/text.hpp"
#include "diagnosis/unknowns.hpp"
#include "diagnosis/wording.hpp"

#include <fmt/core.h>
#include <set>

namespace rankdbg::diagnosis {
namespace {

using mpi::Kind;
using Texts = std::vector<std::string>;

bool receives(const Need& need) {
    return need.operation->kind == Kind::Receive || need.operation->kind == Kind::Probe;
}

std::string callAt(const JobView& job, const mpi::Call& call) {
    return mpi::specOf(call.id).name + atPlace(job.place(call.site));
}

template <class Fits>
RankSet those(const RankSet& ranks, Fits fits) {
    RankCollector found;
    for (const Rank rank : ranks.list()) {
        if (fits(rank.value)) {
            found.add(rank.value);
        }
    }
    return found.set();
}

template <class Fits>
RankSet awaited(const WaitGraph& graph, Fits fits) {
    RankCollector ranks;
    std::set<const RankSet*> seen;
    for (const Wait& wait : graph.waits()) {
        for (const Need& need : wait.needs) {
            if (!fits(wait, need)) {
                continue;
            }
            if (need.peers == nullptr) {
                ranks.add(need.peer);
            } else if (seen.insert(need.peers).second) {
                ranks.add(*need.peers);
            }
        }
    }
    return ranks.set();
}

// Keeps one example of a mistake for each pair of source lines, and counts the other ranks that make it.
class Examples {
public:
    template <class Describe>
    void add(mpi::Site one, mpi::Site other, int rank, Describe describe) {
        constexpr std::size_t most = 3;
        auto found = std::ranges::find(examples_, std::pair(one, other), &Example::sites);
        if (found == examples_.end() && examples_.size() < most) {
            examples_.push_back({{one, other}, describe(), rank, {}});
        } else if (found != examples_.end() && rank != found->first) {
            found->others.add(rank);
        }
    }
    void appendTo(Texts& texts) const {
        for (const auto& example : examples_) {
            texts.push_back(example.text + (example.others.empty()
                                                ? ""
                                                : " Likewise for " + subject(example.others.set()) + '.'));
        }
    }

private:
    struct Example {
        std::pair<mpi::Site, mpi::Site> sites;
        std::string text;
        int first;
        RankCollector others;
    };
    std::vector<Example> examples_;
};

// Looks for a message that no receive wants, and that differs from the `wanted` receive in one respect.
void findNearMiss(const JobView& job, int rank, const mpi::Call& wanted, Examples& examples) {
    const auto comm = job[rank].commId(wanted);
    const auto tell = [&](const Inflow& inflow, std::string_view what, auto expected, auto actual) {
        examples.add(wanted.site, inflow.channel->call.site, rank, [&] {
            return fmt::format(
                "The {} does not match: rank {} waits in {} for {}, but rank {} sent {} with {}.", what, rank,
                callAt(job, wanted), expected(), inflow.source, actual(), callAt(job, inflow.channel->call));
        });
    };
    for (const Inflow& inflow : job[rank].inbox) {
        const bool source = wanted.peer == mpi::any || wanted.peer == inflow.source;
        const bool tag = wanted.tag == mpi::any || wanted.tag == inflow.tag;
        if (inflow.unreceived <= inflow.posted) {
            continue;
        }
        if (source && !tag && inflow.comm == comm) {
            return tell(
                inflow, "tag", [&] { return fmt::format("tag {}", wanted.tag); },
                [&] { return fmt::format("it tag {}", inflow.tag); });
        }
        if (source && tag && inflow.comm != comm) {
            return tell(
                inflow, "communicator", [&] { return "a message on " + commText(job, rank, wanted); },
                [&] { return "it one on " + commText(job, inflow.source, inflow.channel->call); });
        }
        if (!source && tag && inflow.comm == comm) {
            return tell(
                inflow, "source", [&] { return fmt::format("rank {}", wanted.peer); },
                [] { return "it a message"; });
        }
    }
}

// Whether the expected sender has gone on to a broadcast that the receiving rank has not called.
bool expectsBroadcast(const JobView& job, int rank, const mpi::Call& wanted) {
    const CommView& comm = job.comm(job[rank].commId(wanted));
    const mpi::CommSample* theirs = comm.on(wanted.peer >= 0 ? wanted.peer : comm.members.front().value);
    const mpi::Collective* next =
        theirs != nullptr ? collectiveAt(*theirs, comm.on(rank)->header.collectives + 1) : nullptr;
    return next != nullptr && next->id == mpi::CallId::Bcast && next->root != rank &&
           (wanted.peer == mpi::any || wanted.peer == next->root);
}

// A rank that is held up by something else has not skipped the collective.
void explainAbsence(const JobView& job, const WaitGraph& graph, const Cycles& cycles, Texts& texts) {
    constexpr std::size_t most = 2;
    std::set<mpi::Site> told;
    for (const Wait& wait : graph.waits()) {
        for (const Need& need : wait.needs) {
            const mpi::Operation& operation = *need.operation;
            if (operation.kind != Kind::Collective || !cycles.members().contains(Rank{wait.rank}) ||
                told.size() == most || !told.insert(operation.call.site).second) {
                continue;
            }
            const auto absent = those(need.peers != nullptr ? *need.peers : RankSet(Rank{need.peer}),
                                      [&](int rank) { return cycles.together(wait.rank, rank); });
            if (!absent.empty()) {
                texts.push_back(
                    fmt::format("{} skipped {}, or will reach it too late: it is collective {} on {}.",
                                capitalised(subject(absent, "has", "have")), callAt(job, operation.call),
                                operation.number, commText(job, wait.rank, operation.call)));
            }
        }
    }
}

void explainLocks(const JobView& job, const WaitGraph& graph, Texts& texts) {
    Examples examples;
    for (const Wait& wait : graph.waits()) {
        for (const Need& need : wait.needs) {
            if (need.operation->kind != Kind::Lock) {
                continue;
            }
            const int holder = need.peers->front().value;
            const auto& theirs = job[holder].sample->operations;
            const auto held = std::ranges::find_if(theirs, [&](const mpi::Operation& lock) {
                return lock.kind == Kind::Lock &&
                       job[holder].commId(lock.call) == job[wait.rank].commId(need.operation->call) &&
                       (lock.call.peer == need.operation->call.peer || lock.call.peer == mpi::any ||
                        need.operation->call.peer == mpi::any);
            });
            examples.add(need.operation->call.site, held->call.site, wait.rank, [&] {
                return fmt::format("Rank {} still holds the lock from {}, which rank {} needs for {}.",
                                   holder, callAt(job, held->call), wait.rank,
                                   callAt(job, wait.thread->call));
            });
        }
    }
    examples.appendTo(texts);
}

// Follows one stuck partner after another, until a rank is reached for the second time.
std::optional<std::string> explainCycle(const JobView& job, const WaitGraph& graph) {
    std::vector<const Need*> edge(static_cast<std::size_t>(job.size()));
    int rank = -1;
    for (const Wait& wait : graph.waits()) {
        for (const Need& need : wait.needs) {
            if (graph.stuck(wait.rank) && need.operation->kind != Kind::Collective && need.peer >= 0 &&
                graph.stuck(need.peer) && edge[static_cast<std::size_t>(wait.rank)] == nullptr) {
                edge[static_cast<std::size_t>(wait.rank)] = &need;
            }
        }
    }
    const auto edgeOf = [&](int from) { return edge[static_cast<std::size_t>(from)]; };
    std::vector<int> walkOf(edge.size(), -1);
    for (int start = 0; start < job.size() && rank < 0; ++start) {
        int at = start;
        for (; edgeOf(at) != nullptr && walkOf[static_cast<std::size_t>(at)] < 0; at = edgeOf(at)->peer) {
            walkOf[static_cast<std::size_t>(at)] = start;
        }
        rank = walkOf[static_cast<std::size_t>(at)] == start ? at : -1;
    }
    if (rank < 0) {
        return std::nullopt;
    }
    Texts path;
    std::size_t length = 0;
    std::size_t sends = 0;
    for (int at = rank; length == 0 || at != rank; at = edgeOf(at)->peer, ++length) {
        sends += receives(*edgeOf(at)) ? 0U : 1U;
        if (length <= 4) {
            path.push_back(length < 4 ? std::to_string(at) : "...");
        }
    }
    const auto cycle = fmt::format("{} -> {}{}", join(path, " -> "), rank,
                                   length > 4 ? fmt::format(", {} ranks", length) : "");
    if (sends == 0) {
        return fmt::format(
            "A cycle of receives ({}): each rank receives before it sends. Let one send first, or use "
            "MPI_Sendrecv or MPI_Irecv.",
            cycle);
    }
    if (sends < length) {
        return fmt::format(
            "A cycle of sends and receives ({}): no rank is at the call that its partner needs.", cycle);
    }
    const mpi::Operation& send = *edgeOf(rank)->operation;
    return fmt::format("A cycle of sends ({}): {}, so each waits for its receive. Use MPI_Sendrecv, or post "
                       "MPI_Irecv first.",
                       cycle,
                       mpi::specOf(send.call.id).needs == mpi::Needs::All
                           ? "they are synchronous"
                           : fmt::format("they are too large to buffer ({})", bytesText(send.bytes)));
}

} // namespace

Texts explainDeadlock(const JobView& job, const WaitGraph& graph, const Cycles& cycles, bool disagree) {
    Texts texts;
    explainLocks(job, graph, texts);
    Examples nearMisses;
    bool broadcast = false;
    for (const Wait& wait : graph.waits()) {
        constexpr std::ptrdiff_t mostNeeds = 8; // each costs a pass over the rank's inbox
        for (const Need& need : wait.needs) {
            if (graph.stuck(wait.rank) && receives(need) && &need - wait.needs.data() < mostNeeds) {
                findNearMiss(job, wait.rank, need.operation->call, nearMisses);
                broadcast = broadcast || expectsBroadcast(job, wait.rank, need.operation->call);
            }
        }
    }
    nearMisses.appendTo(texts);
    if (broadcast && texts.empty()) {
        texts.emplace_back(
            "A probe or a receive never matches a broadcast: every rank must call MPI_Bcast itself.");
    } else if (!disagree && texts.empty()) {
        if (const auto cycle = explainCycle(job, graph)) {
            texts.push_back(*cycle);
        }
        explainAbsence(job, graph, cycles, texts);
    }
    const bool explained = disagree || !texts.empty();
    const auto wanted = awaited(graph, [&](const Wait& wait, const Need& need) {
        return graph.stuck(wait.rank) && !(disagree && need.operation->kind == Kind::Collective) &&
               !(explained && need.peer == mpi::any);
    });
    bool anyGone = false;
    for (const bool exited : {false, true}) {
        const auto gone =
            those(wanted, [&](int rank) { return job[rank].gone() && job[rank].sample->exited == exited; });
        if (!gone.empty()) {
            anyGone = true;
            texts.push_back(fmt::format("{} {} without making the call that the others wait for.",
                                        capitalised(subject(gone, "has", "have")),
                                        exited ? "exited" : "reached MPI_Finalize"));
        }
    }
    if (texts.empty() && !disagree) {
        texts.emplace_back("Every rank that could send these messages is itself waiting.");
    }
    const auto behind =
        those(RankSet::firstN(job.size()) - cycles.members(), [&](int rank) { return graph.stuck(rank); });
    if (!behind.empty() && !cycles.members().empty() && !anyGone) {
        texts.push_back(fmt::format("{} behind {}.", capitalised(subject(behind, "only waits", "only wait")),
                                    subject(cycles.members())));
    }
    return texts;
}

Texts explainWaiting(const JobView& job, const WaitGraph& graph) {
    RankCollector inCall;
    RankCollector threaded;
    RankCollector polling;
    for (const Wait& wait : graph.waits()) {
        inCall.add(wait.rank);
        if (!wait.thread->blocking) {
            polling.add(wait.rank);
        } else if (job[wait.rank].sample->otherThreads && !wait.needs.empty()) {
            threaded.add(wait.rank);
        }
    }
    const auto wanted = awaited(graph, [](const Wait&, const Need&) { return true; });
    const auto free = those(wanted - inCall.set(), [&](int rank) {
        return job[rank].sample != nullptr && !job[rank].gone() && inUnrecordedCall(job[rank]) == nullptr &&
               !job[rank].onWindows && !job[rank].faulting;
    });
    const auto stopped =
        those(wanted, [&](int rank) { return job[rank].sample != nullptr && job[rank].sample->stopped; });
    const auto computing = those(free - stopped, [&](int rank) { return job[rank].steady; });
    Texts texts;
    explainLocks(job, graph, texts);
    const auto tell = [&](const RankSet& ranks, std::string_view one, std::string_view many,
                          std::string_view rest) {
        if (!ranks.empty()) {
            texts.push_back(fmt::format("{} {}", capitalised(subject(ranks, one, many)), rest));
        }
    };
    tell(stopped & free, "is", "are", "stopped by the debugger, outside MPI, while others wait.");
    tell(computing, "is", "are",
         "computing outside MPI while others wait. `interrupt` and `where` show what.");
    tell(free - stopped - computing, "is", "are", "busy with other MPI calls while others wait.");
    tell(polling.set(), "polls", "poll", "and may yet do something else.");
    tell(threaded.set(), "has", "have", "another thread that may still call MPI.");
    if (texts.empty()) {
        tell(stopped, "is", "are",
             "stopped by the debugger inside MPI, where the library might yet go on. "
             "`continue &`, then ask again.");
    }
    return texts;
}

} // namespace rankdbg::diagnosis
