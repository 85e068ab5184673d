#include "diagnosis/wait_graph.hpp"

namespace rankdbg::diagnosis {
namespace {

using mpi::Needs;

// No library buffers a larger send: their eager limits are a few KiB to 64 KiB.
constexpr std::int64_t neverBuffered = 256 * 1024;
// How many recent calls count as one round of a polling loop, which may test its requests one at a time.
constexpr std::uint64_t pollingRound = 64;

// After a disagreement the library may pair calls whose numbers differ.
bool isInSameCall(const RankView& member, std::uint64_t comm, std::uint64_t signature) {
    return std::ranges::any_of(member.sample->threads, [&](const mpi::Thread& thread) {
        return thread.blocked() && member.commId(thread.call) == comm &&
               mpi::signatureOf(thread.call.id, thread.call.peer) == signature;
    });
}

// Whether the member has started a persistent collective as often as this rank has, or has freed it since.
bool hasStarted(const RankView& member, std::uint64_t comm, const mpi::Operation& collective) {
    return std::ranges::none_of(member.sample->operations, [&](const mpi::Operation& theirs) {
        return theirs.kind == mpi::Kind::Collective && member.commId(theirs.call) == comm &&
               theirs.number == collective.number && theirs.order < collective.order;
    });
}

// A lock is held once the call that asked for it has returned.
bool holdsAgainst(const RankView& member, std::uint64_t window, const mpi::Call& wanted) {
    return std::ranges::any_of(member.sample->operations, [&](const mpi::Operation& lock) {
        const auto waiter = static_cast<std::size_t>(lock.thread);
        const auto& threads = member.sample->threads;
        const bool awaited =
            waiter < threads.size() && threads[waiter].blocked() && threads[waiter].serial == lock.serial;
        return lock.kind == mpi::Kind::Lock && !awaited && member.commId(lock.call) == window &&
               (lock.call.peer == wanted.peer || lock.call.peer == mpi::any || wanted.peer == mpi::any) &&
               (lock.call.tag == mpi::exclusive || wanted.tag == mpi::exclusive);
    });
}

} // namespace

WaitGraph::WaitGraph(const JobView& job)
    : job_(job), free_(job.size()), missing_(static_cast<std::size_t>(job.size()), 1) {
    missing_.push_back(0);
    for (int rank = 0; rank < job.size(); ++rank) {
        addRank(rank);
    }
    spread();
}

bool WaitGraph::stuck(int rank) const {
    return missing_[static_cast<std::size_t>(rank)] > 0 && !job_[rank].gone();
}

void WaitGraph::addRank(int rank) {
    const RankView& view = job_[rank];
    if (!view.steady) {
        edges_.emplace_back(free_, rank);
        return;
    }
    if (view.gone()) {
        return;
    }
    bool blocked = false;
    for (int index = 0; const auto& thread : view.sample->threads) {
        const auto role = mpi::specOf(thread.call.id).role;
        if (thread.blocked()) {
            blocked = true;
            const Node node = addWait(rank, index);
            edges_.emplace_back(node, rank);
        } else if (view.polling && (role == mpi::Role::Test || role == mpi::Role::TryProbe)) {
            addWait(rank, index);
        }
        ++index;
    }
    if (!blocked || view.polling || view.sample->otherThreads) {
        edges_.emplace_back(free_, rank);
    }
}

WaitGraph::Node WaitGraph::addWait(int rank, int threadIndex) {
    const RankView& view = job_[rank];
    const auto& thread = view.sample->threads[static_cast<std::size_t>(threadIndex)];
    const auto& spec = mpi::specOf(thread.call.id);
    const bool anyOf =
        (spec.role == mpi::Role::Wait || spec.role == mpi::Role::Test) && spec.needs == Needs::Some;
    std::vector<Need> hard;
    std::vector<Need> soft;
    std::vector<Node> hardNodes;
    std::vector<Node> explanations; // without a hard need, any one of these may be what holds the call
    bool mayComplete = thread.opaque;
    for (std::size_t index = 0; index < view.sample->operations.size(); ++index) {
        const auto& operation = view.sample->operations[index];
        if (!operation.active || operation.thread != threadIndex ||
            thread.serial - operation.serial > (thread.blocking ? 0 : pollingRound)) {
            continue;
        }
        const Classified classified = operation.call.comm < 0 || operation.cancelled
                                          ? Classified{Strength::Met, free_}
                                      : operation.kind == mpi::Kind::Send ? classifySend(rank, operation)
                                      : operation.kind == mpi::Kind::Lock ? classifyLock(rank, operation)
                                      : operation.kind == mpi::Kind::Collective
                                          ? classifyCollective(rank, operation)
                                          : classifyReceive(rank, operation, view.mayMatch[index]);
        const bool decides = classified.strength == Strength::Hard && !anyOf;
        (decides ? hardNodes : explanations).push_back(classified.node);
        if (classified.strength == Strength::Met) {
            mayComplete = mayComplete || anyOf;
        } else {
            (decides ? hard : soft).push_back({&operation, classified.peer, classified.peers});
        }
    }
    if (!hard.empty()) {
        waits_.push_back({rank, &thread, std::move(hard), true});
        return gate(hardNodes, true);
    }
    const bool able = mayComplete || soft.empty();
    waits_.push_back({rank, &thread, able && anyOf ? std::vector<Need>() : std::move(soft)});
    return able ? free_ : gate(explanations, false);
}

// The rank's node, or free_ if the rank has not had the processor: a transfer with it may then only be late.
WaitGraph::Node WaitGraph::ifSettled(int rank) const {
    const RankView& view = job_[rank];
    return view.steady && (view.sample->tried || view.gone()) ? rank : free_;
}

WaitGraph::Classified WaitGraph::classifySend(int rank, const mpi::Operation& send) {
    const int peer = send.call.peer;
    const auto needs = mpi::specOf(send.call.id).needs;
    if (needs == Needs::Nobody || peer < 0 || peer >= job_.size()) {
        return {Strength::Met, free_};
    }
    const auto comm = job_[rank].commId(send.call);
    const Inflow* inflow = job_[peer].inflow(comm, rank, send.call.tag);
    if (inflow == nullptr || job_.comm(comm).on(peer) == nullptr) {
        return {Strength::Soft, free_, peer};
    }
    const mpi::Sample& sample = *job_[rank].sample;
    const bool large = send.bytes > neverBuffered;
    // Messages match in order, so this send has a receive unless earlier messages use up all the receives.
    // With several threads the recorded order may not be the library's, so any receive may match this send.
    const auto later = static_cast<std::int64_t>(inflow->channel->sent - send.number);
    const auto ahead =
        sample.threads.size() <= 1
            ? inflow->unreceived - later
            : inflow->unreceived - std::ranges::count_if(sample.operations, [&](const auto& other) {
                  return &other != &send && other.kind == mpi::Kind::Send && other.call.peer == peer &&
                         other.call.tag == send.call.tag;
              });
    if (ahead <= inflow->posted) {
        return {Strength::Met, large ? free_ : ifSettled(peer)};
    }
    if (needs == Needs::All || large) {
        return {Strength::Hard, needs == Needs::All || sample.tried || sample.stopped ? peer : free_, peer};
    }
    return {Strength::Soft, sample.tried ? ifSettled(peer) : free_, peer};
}

WaitGraph::Classified WaitGraph::classifyReceive(int rank, const mpi::Operation& receive, bool mayMatch) {
    const int peer = receive.call.peer;
    const bool named = peer >= 0 && peer < job_.size();
    if (mayMatch || (!named && peer != mpi::any)) {
        return {Strength::Met, named && receive.bytes <= neverBuffered ? ifSettled(peer) : free_};
    }
    // A member that lacks the communicator is still making it, or has dropped its counts.
    const CommView& comm = job_.comm(job_[rank].commId(receive.call));
    if (named) {
        return {Strength::Hard, comm.on(peer) != nullptr ? peer : free_, peer};
    }
    const RankSet& senders = comm.peersOf(rank);
    const auto [node, isNew] = anySenders_.try_emplace(&senders, free_);
    if (isNew && comm.complete) {
        node->second = gate(senders, false);
    }
    return {Strength::Hard, node->second, mpi::any, &senders};
}

// Able to act unless every member has had the processor, and is stuck or gone.
WaitGraph::Node WaitGraph::anyMember(std::uint64_t comm) {
    const auto [node, isNew] = anyMembers_.try_emplace(comm, free_);
    if (isNew && job_.comm(comm).complete) {
        std::vector<Node> members;
        for (const auto& member : job_.comm(comm).known) {
            members.push_back(ifSettled(member.rank));
        }
        node->second = gate(members, false);
    }
    return node->second;
}

// MPI may take a lock later than the call that asks for it, so the holder is a suspect and no proof. But the
// call that asks moves no data: if it lingers while no member can act, it will never return.
WaitGraph::Classified WaitGraph::classifyLock(int rank, const mpi::Operation& lock) {
    const auto window = job_[rank].commId(lock.call);
    const auto [holders, isNew] = holders_.try_emplace({window, lock.call.peer, lock.call.tag});
    if (isNew) {
        RankCollector found;
        for (const auto& member : job_.comm(window).known) {
            if (holdsAgainst(job_[member.rank], window, lock.call)) {
                found.add(member.rank);
            }
        }
        holders->second = found.set();
    }
    if (holders->second.empty()) {
        return {Strength::Met, free_};
    }
    return {Strength::Soft, anyMember(window), mpi::nobody, &holders->second};
}

const WaitGraph::Meeting& WaitGraph::meetingOf(std::uint64_t id, const mpi::Operation& collective) {
    const auto signature = mpi::signatureOf(collective.call.id, collective.call.peer);
    const auto [found, isNew] = meetings_.try_emplace(
        {id, collective.number,
         mpi::mix(mpi::mix(signature, collective.order), static_cast<std::uint64_t>(collective.bytes))});
    Meeting& meeting = found->second;
    if (!isNew) {
        return meeting;
    }
    const CommView& comm = job_.comm(id);
    RankCollector present;
    RankCollector otherSize;
    bool settled = true;
    bool ordered = true; // after two threads have clashed, our numbers may not be the library's
    for (const auto& [member, theirs] : comm.known) {
        const mpi::Collective* entry = collectiveAt(*theirs, collective.number);
        const bool differs = entry != nullptr && mpi::signatureOf(entry->id, entry->root) != signature;
        meeting.differs = meeting.differs || differs;
        if (entry != nullptr && !differs && entry->bytes >= 0 && entry->bytes != collective.bytes) {
            otherSize.add(member);
        }
        ordered = ordered && !theirs->header.clashed;
        const bool started = !collective.persistent || hasStarted(job_[member], id, collective);
        if ((theirs->header.collectives >= collective.number && !differs && started) ||
            isInSameCall(job_[member], id, signature)) {
            present.add(member);
            settled = settled && ifSettled(member) != free_;
        }
    }
    meeting.absent = comm.members - present.set();
    meeting.otherSize = otherSize.set();
    meeting.all = comm.complete && ordered ? gate(meeting.absent, true) : free_;
    meeting.any = comm.complete && settled && ordered ? gate(meeting.absent, false) : free_;
    return meeting;
}

WaitGraph::Classified WaitGraph::classifyCollective(int rank, const mpi::Operation& collective) {
    const auto id = job_[rank].commId(collective.call);
    const Meeting& meeting = meetingOf(id, collective);
    const mpi::Sample& sample = *job_[rank].sample;
    if (meeting.absent.empty() && !meeting.otherSize.empty()) { // a large call may still be at its own work
        const bool small = collective.bytes <= neverBuffered;
        return {Strength::Soft, small && sample.tried ? anyMember(id) : free_, mpi::nobody,
                &meeting.otherSize};
    }
    if (meeting.absent.empty()) {
        return {Strength::Met, free_};
    }
    const CommView& comm = job_.comm(id);
    const bool sure = comm.complete && (sample.tried || (sample.stopped && !meeting.differs));
    const auto needs = comm.otherSide.empty() ? mpi::specOf(collective.call.id).needs : Needs::Some;
    const int root = collective.call.peer;
    if (needs == Needs::All || (needs == Needs::AllAtRoot && root == rank)) {
        return {Strength::Hard, sure ? meeting.all : free_, mpi::nobody, &meeting.absent};
    }
    if (needs == Needs::Root && root >= 0 && meeting.absent.contains(Rank{root})) {
        return {Strength::Hard, sure ? root : free_, root};
    }
    return {Strength::Soft, sample.tried ? meeting.any : free_, mpi::nobody, &meeting.absent};
}

WaitGraph::Node WaitGraph::gate(const std::vector<Node>& inputs, bool all) {
    if (inputs.size() <= 1) {
        return inputs.empty() ? free_ : inputs.front();
    }
    const auto node = static_cast<Node>(missing_.size());
    missing_.push_back(all ? static_cast<int>(inputs.size()) : 1);
    for (const Node input : inputs) {
        edges_.emplace_back(input, node);
    }
    return node;
}

WaitGraph::Node WaitGraph::gate(const RankSet& ranks, bool all) {
    std::vector<Node> inputs;
    for (const Rank rank : ranks.list()) {
        inputs.push_back(rank.value);
    }
    return gate(inputs, all);
}

void WaitGraph::spread() {
    std::ranges::sort(edges_);
    for (std::vector<Node> able = {free_}; !able.empty();) {
        const Node node = able.back();
        able.pop_back();
        for (const auto& edge : std::ranges::equal_range(edges_, node, {}, &std::pair<Node, Node>::first)) {
            if (--missing_[static_cast<std::size_t>(edge.second)] == 0) {
                able.push_back(edge.second);
            }
        }
    }
}

} // namespace rankdbg::diagnosis
