#include "checks/mpi/collectives/votes.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/collectives/tally.hpp"
#include "checks/mpi/holds.hpp"
#include "checks/mpi/messages/notes.hpp"

#include <list>

namespace rankdbg::check {

struct Ballot {
    CommPtr comm;
    const Site* site;
    Motion motion;
    Tally own;
    Tally all;
    Word request = 0;
    bool waitsForAll = false;
    bool counted = false;
    bool agreed = false;
};

namespace {

Word tallyType = 0;
Word tallyOp = 0;
Lasting<std::list<std::shared_ptr<Ballot>>> openBallots;

// Another thread may change the list while a ballot is judged, so none is judged inside a walk.
void countOldest(const Call& call) {
    for (int tries = 0; tries < 2 && !openBallots->empty(); ++tries) {
        const auto ballot = openBallots->front();
        openBallots->pop_front();
        if (!isCounted(call, *ballot)) {
            openBallots->push_back(ballot);
        }
    }
}

// Whether no library can let this rank through before all have come. Making a communicator, a window or a
// file takes them all in practice.
bool waitsForAll(const Call& call, const Comm& comm, const Motion& motion) {
    const auto& spec = call.spec();
    if (spec.role != mpi::Role::Collective) {
        return !motion.mayPass;
    }
    return !comm.inter && (!motion.amount || motion.amount->bytes > 0) &&
           (spec.needs == mpi::Needs::All ||
            (spec.needs == mpi::Needs::AllAtRoot && motion.root == comm.rank));
}

// Nothing would release a call that cannot be held, so it waits only briefly.
void awaitCount(const Call& call, const Motion& motion, const std::function<bool()>& counted) {
    constexpr double brief = 2;
    if (mayHold(call)) {
        holdUntil(call, counted, {call.id, *call.site, motion.amount && motion.amount->bytes == 0});
    } else if (!call.site->unheld) {
        call.site->unheld = !pollUntil(counted, brief);
    }
}

} // namespace

void beginVotes() {
    real<"PMPI_Type_contiguous">(static_cast<int>(sizeof(Tally)), library.byte, &tallyType);
    real<"PMPI_Type_commit">(&tallyType);
    real<"PMPI_Op_create">(addTallies, 1, &tallyOp);
}

std::shared_ptr<Ballot> vote(Call& call, const CommPtr& comm, Motion motion, bool blocking) {
    ++newsHeard;
    // MPI will refuse this call, and the others may never hear of it.
    if (comm->id == 0 || !comm->votes || (call.invalid && call.tolerant)) {
        return nullptr;
    }
    countOldest(call);
    auto ballot = std::make_shared<Ballot>(Ballot{comm, call.site, std::move(motion)});
    ballot->own = tallyOf(call, *comm, ballot->motion);
    ballot->waitsForAll = waitsForAll(call, *comm, ballot->motion);
    if (real<"PMPI_Iallreduce">(&ballot->own, &ballot->all, 1, tallyType, tallyOp, comm->handle,
                                &ballot->request) != 0) {
        return nullptr;
    }
    const auto counted = [&] { return isCounted(call, *ballot); };
    if (blocking) {
        ballot->waitsForAll ? void(pollUntil(counted)) : awaitCount(call, ballot->motion, counted);
    }
    if (blocking && (call.id == Id::Barrier || call.spec().role == mpi::Role::MakeWindow)) {
        ++comm->barriers;
        comm->newsAtBarrier = newsHeard;
    }
    if (!ballot->counted) {
        openBallots->push_back(ballot);
    }
    return ballot;
}

bool isCounted(const Call& call, Ballot& ballot) {
    if (!ballot.counted && isDone(ballot.request)) {
        ballot.counted = true;
        ballot.agreed = judgeTally(call, *ballot.comm, *ballot.site, ballot.motion, ballot.own, ballot.all);
    }
    return ballot.counted;
}

// Every member has started ours before the program's, so it needs only a little more time.
void concludeVote(const Call& call, Ballot& ballot) {
    constexpr double brief = 1;
    ++newsHeard;
    pollUntil([&] { return isCounted(call, ballot) || !ballot.waitsForAll; }, brief);
}

bool anyFlagged(const Ballot& ballot) {
    return ballot.agreed && ballot.all.flag;
}

void finishVotesOn(const Call& call, const Comm& comm) {
    for (const auto& ballot : std::vector(openBallots->begin(), openBallots->end())) {
        if (ballot->comm.get() == &comm && !isCounted(call, *ballot)) {
            awaitCount(call, ballot->motion, [&] { return isCounted(call, *ballot); });
        }
    }
}

// A rank that has made another call gets the finding, and may come here after all.
void endVotes(Call& call) {
    for (auto ballot = vote(call, worldComm(), {}, true); ballot && !ballot->agreed;) {
        ballot = vote(call, worldComm(), {}, true);
    }
    constexpr double brief = 1;
    for (const auto& ballot : std::exchange(*openBallots, {})) {
        if (!pollUntil([&] { return isCounted(call, *ballot); }, brief)) {
            openBallots->push_back(ballot); // MPI may still write to it
            call.error(Kind::CollectiveMismatch,
                       [&] {
                           return format("%s{at} was never called by all members of its communicator.",
                                         nameOf(ballot->own.call.lowest.id));
                       },
                       {"started", ballot->site->key});
        }
    }
    real<"PMPI_Op_free">(&tallyOp);
    real<"PMPI_Type_free">(&tallyType);
}

} // namespace rankdbg::check
