// The collectives that move data, in their blocking, nonblocking and persistent forms.

#include "checks/mpi/collectives/sides.hpp"
#include "checks/mpi/messages/requests.hpp"
#include "checks/mpi/threads.hpp"
#include "rank_abi/mpi_records.hpp"

#include <numeric>

namespace rankdbg::check {
namespace {

struct Member {
    Call& call;
    const Comm& comm;
    const CollectiveForm& form;
    std::optional<int> root;
    Motion motion;
    SideInUse send;
    SideInUse receive;

    [[nodiscard]] bool isRoot() const { return root == (comm.inter ? library.constants.root : comm.rank); }
    [[nodiscard]] bool isInPlace(const Side& side) const {
        return call.word(side.buffer) == library.constants.inPlace;
    }

    [[nodiscard]] bool uses(const Side& side) const {
        return side.isUsedBy({comm.rank, comm.inter, root}, library.constants.root) ||
               (side.who == Who::AfterFirst && isInPlace(form.send));
    }

    // That is the side which is not the root's alone, or else the one that sends.
    [[nodiscard]] bool mayBeInPlace(const Side& side) const {
        const Side& allowed = form.send.who == Who::Root ? form.receive : form.send;
        return &side == &allowed && !comm.inter && !form.isNeighborly() && form.name != "bcast" &&
               (!root || isRoot());
    }
};

bool checkRoot(Member& member) {
    const int root = *member.root;
    const bool special =
        member.comm.inter && (root == library.constants.root || root == library.abi.procNull);
    if (!special && (root < 0 || root >= member.comm.peerCount())) {
        member.call.reject([&] {
            return format("gets the root %d, but the communicator has the ranks 0 to %d.", root,
                          member.comm.peerCount() - 1);
        });
    }
    member.motion.root = member.comm.inter ? 0 : root;
    return !member.call.invalid;
}

SideInUse useOneSide(const Member& member, const Side& side, const std::vector<int>* neighbors) {
    if (!member.uses(side) || (member.isInPlace(side) && member.mayBeInPlace(side))) {
        return {};
    }
    const bool listed = member.form.varies() || member.form.isNeighborly();
    std::vector<int> peers;
    if (neighbors != nullptr) {
        peers = *neighbors;
    } else if (listed && member.root && side.who == Who::All) {
        peers = {*member.root};
    } else if (listed) {
        peers.resize(static_cast<std::size_t>(member.comm.peerCount()));
        std::iota(peers.begin(), peers.end(), 0);
    }
    const int blocks = member.form.op >= 0 ? member.comm.size : member.comm.peerCount();
    return useSide(member.call, side, &side == &member.form.receive, blocks, peers, listed);
}

void useScatteredReduction(Member& member) {
    Call& call = member.call;
    if (!call.require(2, "the counts")) {
        return;
    }
    std::int64_t total = 0;
    for (int rank = 0; rank < member.comm.size; ++rank) {
        const auto count = call.countIn(2, rank);
        total = count < 0 || total < 0 ? std::min(count, total) : total + count;
        member.motion.others =
            member.comm.inter ? 0 : mpi::mix(member.motion.others, static_cast<std::uint64_t>(count));
    }
    const bool inPlace = call.word(0) == library.constants.inPlace && !member.comm.inter;
    const auto whole = describeRegion(call, call.word(inPlace ? 1 : 0), total, call.handle(3), inPlace);
    if (!whole) {
        return;
    }
    member.send = {.block = whole->amount(), .regions = {*whole}, .type = whole->type};
    checkMemory(call, *whole, call.spec().made >= 0);
    if (!inPlace) {
        member.receive.regions = {{call.word(1), call.countIn(2, member.comm.rank), whole->type, true}};
        checkMemory(call, member.receive.regions.front(), call.spec().made >= 0);
    }
}

// In place, a rank sends what it would otherwise receive from itself, or in an all-to-all from each peer.
void listPairs(Member& member) {
    auto& sends = member.motion.sends = std::move(member.send.edges);
    const auto& receives = member.motion.receives = std::move(member.receive.edges);
    const int self = member.comm.rank;
    if (member.form.isNeighborly() || member.call.invalid) {
        return;
    }
    if (member.isInPlace(member.form.send) && member.mayBeInPlace(member.form.send)) {
        for (const auto& [peer, amount] : receives) {
            if (!member.root || peer == self) {
                sends.push_back({peer, member.form.send.blocks == Blocks::Each
                                           ? amount
                                           : receives[static_cast<std::size_t>(self)].amount});
            }
        }
    } else if (member.isInPlace(member.form.receive) && member.mayBeInPlace(member.form.receive)) {
        std::erase_if(sends, [self](const Edge& edge) { return edge.peer == self; });
    }
}

void compareOwnSides(Member& member) {
    const auto& sent = member.send.block;
    const auto& expected = member.receive.block;
    // The two sides of an intercommunicator may each send their own amount.
    if (!member.comm.inter || member.root || member.form.op >= 0) {
        const bool differs =
            member.comm.inter && member.form.send.blocks == Blocks::Each && member.form.op >= 0;
        member.motion.amount = differs ? std::nullopt : sent ? sent : expected;
    }
    const auto match = sent && expected && !member.comm.inter ? compare(*sent, *expected) : Match::Same;
    if (match != Match::Same) {
        const Call& call = member.call;
        report({match == Match::OtherCount ? Kind::CollectiveMismatch : Kind::TypeMismatch,
                match != Match::Alike, call.site},
               [&] {
                   return format("%s sends %s to each rank, but expects %s from each.%s", call.name(),
                                 describe(*sent).c_str(), describe(*expected).c_str(),
                                 match == Match::Alike        ? alikeRemark
                                 : match == Match::OtherCount ? " Both counts are those of one rank's block."
                                                              : "");
               });
    }
}

void describeMember(Member& member) {
    Call& call = member.call;
    const auto& form = member.form;
    const auto neighbors =
        form.isNeighborly() ? neighborsOf(member.comm.handle, member.comm.rank) : std::nullopt;
    if (form.isNeighborly() && !neighbors) {
        call.reject([] { return "gets a communicator that has no topology."; });
    }
    if (call.invalid || (member.root && !checkRoot(member))) {
        return;
    }
    if (form.name.starts_with("all") && !member.comm.inter) {
        member.motion.inPlace = member.isInPlace(form.send);
    }
    if (form.name == "reduce_scatter") {
        useScatteredReduction(member);
    } else {
        member.send = useOneSide(member, form.send, neighbors ? &neighbors->second : nullptr);
        member.receive = useOneSide(member, form.receive, neighbors ? &neighbors->first : nullptr);
    }
    if (const auto& type = member.send.type ? member.send.type : member.receive.type;
        form.op >= 0 && (type || !member.comm.inter)) {
        const auto op = useOperation(call, form.op, type.get(), false);
        member.motion.op = member.comm.inter && member.root ? Op::User : op;
    }
    form.varies() || form.isNeighborly() ? listPairs(member) : compareOwnSides(member);
}

// More regions than these come only from scattered blocks, whose pairs would cost too much.
constexpr std::size_t mostRegions = 64;

void checkBuffers(const Member& member) {
    const auto& reads = member.send.regions;
    const auto& writes = member.receive.regions;
    if (reads.size() + writes.size() > mostRegions) {
        noteLimit(
            "A collective with more than 64 separate blocks is not checked for overlap with other buffers.");
        return;
    }
    for (const auto& read : reads) {
        for (const auto& written : writes) {
            checkApart(member.call, read, written, "Use MPI_IN_PLACE, or two buffers.");
        }
    }
    for (const auto* regions : {&reads, &writes}) {
        for (std::size_t index = 0;
             member.call.spec().role == mpi::Role::Collective && index < regions->size(); ++index) {
            checkAgainstLoans(member.call, (*regions)[index]);
        }
    }
}

void lendBuffers(const Member& member, Request& request) {
    if (request.sharers == 0 && member.send.regions.size() + member.receive.regions.size() <= mostRegions) {
        for (const auto* regions : {&member.send.regions, &member.receive.regions}) {
            for (const auto& region : *regions) {
                request.loans.lend(member.call, region,
                                   handleAt(member.call.pointer(member.call.spec().made)));
            }
        }
    }
}

} // namespace

int checkCollective(Call& call) {
    const auto& spec = call.spec();
    const auto comm = useComm(call, spec.on);
    if (!comm) {
        return call.forward();
    }
    if (const Site* other = std::exchange(comm->inCollective, call.site)) {
        call.error(Kind::ThreadMisuse,
                   [&] {
                       return format("%s is called while another thread is in a collective of the same "
                                     "communicator{at}. Give each thread its own.",
                                     call.name());
                   },
                   {"inside", other->key});
    } else if (library.threadLevel == library.abi.threadMultiple) {
        lingerAmongThreads(call);
    }
    Member member{call, *comm, formOfCollective(call.id),
                  spec.root >= 0 ? std::optional(call.integer(spec.root)) : std::nullopt};
    describeMember(member);
    checkBuffers(member);
    const bool later = spec.made >= 0 && useRequestSlot(call, spec.made);
    const bool prepares = spec.role == mpi::Role::PrepareCollective;
    member.motion.mayPass = prepares;
    const auto ballot = vote(call, comm, std::move(member.motion), spec.made < 0);
    const int status = call.forward();
    comm->inCollective = nullptr;
    if (later && status == 0) {
        Request& request = addRequest(call, spec.made, prepares);
        request.collective = request.sharers == 0;
        request.ballot = request.sharers == 0 ? ballot : nullptr;
        if (!prepares) {
            lendBuffers(member, request);
        }
    }
    return status;
}

} // namespace rankdbg::check
