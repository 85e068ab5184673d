#include "checks/mpi/communicators.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/error_handlers.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/messages/requests.hpp"
#include "rank_abi/mpi_records.hpp"

#include <numeric>

namespace rankdbg::check {
namespace {

Lasting<CommPtr> theWorld;
Lasting<CommPtr> theSelf;

std::vector<int> membersOf(Word comm, bool remote) {
    Word group = 0;
    remote ? real<"PMPI_Comm_remote_group">(comm, &group) : real<"PMPI_Comm_group">(comm, &group);
    auto members = translateGroup(group, library.world);
    real<"PMPI_Group_free">(&group);
    return members;
}

// Its id is for now a hash of its members alone, which is the same on both sides of an intercommunicator.
CommPtr describeComm(Word handle) {
    auto comm = std::make_shared<Comm>(Comm{.handle = handle});
    int inter = 0;
    if (real<"PMPI_Comm_test_inter">(handle, &inter) != 0) {
        return nullptr;
    }
    real<"PMPI_Comm_rank">(handle, &comm->rank);
    const auto local = membersOf(handle, false);
    comm->size = static_cast<int>(local.size());
    comm->inter = inter != 0;
    comm->peers = std::make_shared<std::vector<int>>(comm->inter ? membersOf(handle, true) : local);
    if (std::ranges::count(local, preload::undefined) + std::ranges::count(*comm->peers, preload::undefined) >
        0) {
        noteLimit(
            "Messages and collectives with another MPI_COMM_WORLD, such as a spawned one, are not compared.");
        return comm;
    }
    const auto hashOf = [](const std::vector<int>& ranks) {
        return std::accumulate(ranks.begin(), ranks.end(), std::uint64_t{0}, mpi::mix);
    };
    comm->id = (hashOf(local) + hashOf(*comm->peers)) | 1U;
    return comm;
}

bool hasOwnHandler(Word comm) {
    Word handler = 0;
    Word ours = 0;
    real<"PMPI_Comm_get_errhandler">(comm, &handler);
    real<"PMPI_Comm_get_errhandler">(library.world, &ours);
    const bool own = !isDefaultHandler(handler) && (handler != ours || (*theWorld)->tolerant);
    real<"PMPI_Errhandler_free">(&handler);
    real<"PMPI_Errhandler_free">(&ours);
    return own;
}

int madeAt(Id id) {
    switch (id) {
    case Id::Comm_spawn:
    case Id::Intercomm_create_from_groups:
        return id == Id::Comm_spawn ? 6 : 7;
    case Id::Comm_spawn_multiple:
        return 7;
    case Id::Comm_accept:
    case Id::Comm_connect:
    case Id::Comm_create_from_group:
        return 4;
    case Id::Comm_join:
        return 1;
    default:
        return specOf(id).made;
    }
}

// Gives a hash of the arguments that must be equal on all members.
std::uint64_t checkGrid(Call& call, const Comm& parent) {
    const int dimensions = call.integer(1);
    if (dimensions < 0) {
        call.reject([&] { return format("gets %d dimensions.", dimensions); });
    }
    if (dimensions <= 0 || !call.require(2, "the dimensions") || !call.require(3, "the periods")) {
        return 0;
    }
    std::uint64_t hash = 0;
    double cells = 1;
    for (int index = 0; index < dimensions; ++index) {
        const int extent = call.pointer<int>(2)[index];
        if (extent <= 0) {
            call.reject([&] { return format("gets %d as the extent of dimension %d.", extent, index); });
        }
        cells *= extent;
        hash = mpi::mix(hash,
                        2 * static_cast<std::uint64_t>(extent) + (call.pointer<int>(3)[index] != 0 ? 1 : 0));
    }
    if (cells > parent.size) {
        call.reject([&] {
            return format("asks for a grid of %.0f ranks, but the communicator has %d.", cells, parent.size);
        });
    }
    return hash;
}

void checkMembers(Call& call, const Comm& parent) {
    if (useHandle(call, Object::Group, call.handle(1)) != nullptr &&
        std::ranges::count(translateGroup(call.handle(1), parent.handle), preload::undefined) > 0) {
        call.reject([] { return "gets a group with a member that is not in the communicator."; });
    }
}

Motion checkMaking(Call& call, const Comm& parent) {
    Motion motion;
    if (call.id == Id::Comm_split && call.integer(1) < 0 && call.integer(1) != preload::undefined) {
        call.reject([&] {
            return format("gets the colour %d, which is neither MPI_UNDEFINED nor 0 or more.",
                          call.integer(1));
        });
    } else if (call.id == Id::Cart_create) {
        motion.others = checkGrid(call, parent);
    } else if (call.id == Id::Comm_create || call.id == Id::Comm_create_group) {
        checkMembers(call, parent);
    } else if (call.id == Id::Intercomm_create) {
        motion.root = call.integer(1);
        if (motion.root < 0 || motion.root >= parent.size) {
            call.reject(
                [&] { return format("gets %d as the local leader of %d ranks.", motion.root, parent.size); });
        }
    }
    if (call.id == Id::Comm_create_group && (call.integer(2) < 0 || call.integer(2) > library.tagBound)) {
        call.reject([&] {
            return format("gets the tag %d, which is not from 0 to %d.", call.integer(2), library.tagBound);
        });
    }
    return motion;
}

} // namespace

std::vector<int> translateGroup(Word group, Word toComm) {
    int size = 0;
    real<"PMPI_Group_size">(group, &size);
    std::vector<int> ranks(static_cast<std::size_t>(size));
    std::vector<int> translated(ranks.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    Word target = 0;
    real<"PMPI_Comm_group">(toComm, &target);
    if (size > 0) {
        real<"PMPI_Group_translate_ranks">(group, size, ranks.data(), target, translated.data());
    }
    real<"PMPI_Group_free">(&target);
    return translated;
}

void beginComms() {
    *theWorld = describeComm(library.world);
    *theSelf = describeComm(library.self);
    (*theSelf)->id += 2; // a world of one rank has the same members
    for (const auto& comm : {*theWorld, *theSelf}) {
        adoptHandle(Object::Comm, comm->handle) = {.predefined = true, .facts = comm};
    }
}

const CommPtr& worldComm() {
    return *theWorld;
}

bool worldIsTolerant() {
    return (*theWorld)->tolerant || (*theSelf)->tolerant;
}

CommPtr useComm(Call& call, int at) {
    const Word handle = call.handle(at);
    auto comm = *theWorld;
    if (handle != library.world) {
        call.tolerant = worldIsTolerant();
        Made* made = useHandle(call, Object::Comm, handle);
        if (made != nullptr && !made->facts) {
            if (const auto unseen = describeComm(handle)) {
                unseen->id = 0;
                unseen->tolerant = hasOwnHandler(handle);
                made->facts = unseen;
            }
        }
        comm = made != nullptr ? std::static_pointer_cast<Comm>(made->facts) : nullptr;
    }
    call.tolerant = comm ? comm->tolerant : call.tolerant;
    return comm;
}

// A duplicate would run the program's attribute callbacks.
CommPtr makeTwin(const Comm& comm) {
    auto twin = std::make_shared<Comm>(Comm{0, mpi::mix(comm.id, 0) | 1U, comm.rank, comm.size});
    twin->peers = comm.peers;
    Word group = 0;
    real<"PMPI_Comm_group">(comm.handle, &group);
    unlockChecks();
    real<"PMPI_Comm_create">(comm.handle, group, &twin->handle);
    lockChecks();
    real<"PMPI_Group_free">(&group);
    return twin;
}

int checkNewComm(Call& call) {
    const auto& spec = call.spec();
    const bool later = spec.role == mpi::Role::PostDup;
    const int at = madeAt(call.id);
    const auto parent = spec.on >= 0 ? useComm(call, spec.on) : nullptr;
    call.require(at, "the new communicator");
    if (parent) {
        const auto motion = checkMaking(call, *parent);
        if (spec.role != mpi::Role::MakeFromGroup) {
            vote(call, parent, motion, !later);
        }
    }
    if (parent && later && library.constants.abi == &preload::openMpi && parent->votes) {
        // Open MPI makes the duplicate by collectives on the parent, between which ours could fall.
        parent->votes = false;
        noteLimit(
            "Under Open MPI, the collectives of a communicator are not compared after MPI_Comm_idup of it.");
    }
    const int status = call.forward();
    if (status != 0 || isNull(Object::Comm, handleAt(call.pointer(at)))) {
        return status;
    }
    const Word handle = handleAt(call.pointer(at));
    // A duplicate that is still being made cannot be asked anything.
    const auto comm = later && parent
                          ? std::make_shared<Comm>(Comm{handle, parent->id, parent->rank, parent->size,
                                                        parent->inter, parent->tolerant, true, parent->peers})
                          : describeComm(handle);
    if (comm && comm->id != 0) {
        const bool common = parent && call.id != Id::Intercomm_create && spec.role != mpi::Role::Connect;
        Comm& counter = common ? *parent : **theSelf;
        const auto family = mpi::mix(
            comm->id, call.id == Id::Comm_create_group ? static_cast<unsigned>(call.integer(2)) + 1 : 0);
        const auto number = counter.children[mpi::mix(family, common ? 1 : 0)]++;
        comm->id = mpi::mix(mpi::mix(common ? parent->id : 0, family), number) | 1U;
    }
    if (comm && !later) {
        comm->tolerant = hasOwnHandler(handle);
    }
    addHandle(call, Object::Comm, handle).facts = comm;
    if (later) {
        addRequest(call, at + 1).collective = true;
    }
    return status;
}

int checkParent(Call& call) {
    const int status = checkByLetters(call);
    if (status == 0) {
        adoptHandle(Object::Comm, handleAt(call.pointer(0)));
    }
    return status;
}

} // namespace rankdbg::check
