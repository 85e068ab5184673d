// Holds the tables of the preload library and the checks against the mpi.h that this is compiled with. Prints
// what differs.
#include "checks/calls/constants.hpp"
#include "rank_abi/mpi_calls.hpp"

#include <cstddef>
#include <cstdio>
#include <dlfcn.h>
#include <mpi.h>
#include <tuple>

namespace {

using namespace rankdbg;
using mpi::Role;

int checks = 0;

void verify(bool holds, const char* what) {
    ++checks;
    if (!holds) {
        std::printf("wrong: %s\n", what);
    }
}
#define CHECK(condition) verify(condition, #condition)

template <class T>
bool same(preload::Handle ours, T theirs) {
    const auto value =
        ours.symbol != nullptr ? (std::uintptr_t)::dlsym(RTLD_DEFAULT, ours.symbol) : ours.constant;
    return value == (std::uintptr_t)theirs;
}

template <class Wanted, class... Arguments>
bool takes(int position) {
    int at = 0;
    return ((at++ == position && std::is_same_v<Arguments, Wanted>) || ...);
}

template <class... A>
void checkCall(const mpi::CallSpec& spec, int (* /*function*/)(A...)) {
    const auto role = spec.role;
    const bool onWindow = role >= Role::OnWindow && role <= Role::Epoch;
    const bool on = role == Role::OnFile || role == Role::AloneOnFile ? takes<MPI_File, A...>(spec.on)
                    : role == Role::CloseFile                         ? takes<MPI_File*, A...>(spec.on)
                    : onWindow                                        ? takes<MPI_Win, A...>(spec.on)
                    : role == Role::FreeWindow                        ? takes<MPI_Win*, A...>(spec.on)
                    : role == Role::FreeComm                          ? takes<MPI_Comm*, A...>(spec.on)
                                                                      : takes<MPI_Comm, A...>(spec.on);
    const bool makesComm = role == Role::MakeComm || role == Role::PostDup || role == Role::MakeFromGroup;
    const bool made = makesComm                                       ? takes<MPI_Comm*, A...>(spec.made)
                      : role == Role::OpenFile                        ? takes<MPI_File*, A...>(spec.made)
                      : role == Role::MakeWindow                      ? takes<MPI_Win*, A...>(spec.made)
                      : role == Role::Probe || role == Role::TryProbe ? takes<MPI_Message*, A...>(spec.made)
                                                                      : takes<MPI_Request*, A...>(spec.made);
    const bool words = sizeof...(A) <= 12 && (!std::is_floating_point_v<A> && ...);
    for (const bool atRoot : {false, true}) {
        const int count = mpi::equalCountAt(static_cast<mpi::CallId>(&spec - mpi::callSpecs.data()), atRoot);
        verify(count < 0 || ((takes<int, A...>(count) || takes<MPI_Count, A...>(count)) &&
                             takes<MPI_Datatype, A...>(count + 1)),
               spec.name);
    }
    verify(words && (spec.on < 0 || on) && (spec.made < 0 || made) &&
               (spec.root < 0 || takes<int, A...>(spec.root)),
           spec.name);
}

#if MPI_VERSION < 4
[[maybe_unused]] void checkCall(const mpi::CallSpec& /*spec*/, std::nullptr_t) {}
#define MPI_Isendrecv nullptr
#define MPI_Isendrecv_replace nullptr
#define MPI_Comm_idup_with_info nullptr
#define MPI_Barrier_init nullptr
#define MPI_Bcast_init nullptr
#define MPI_Scatter_init nullptr
#define MPI_Scatterv_init nullptr
#define MPI_Gather_init nullptr
#define MPI_Gatherv_init nullptr
#define MPI_Reduce_init nullptr
#define MPI_Allreduce_init nullptr
#define MPI_Allgather_init nullptr
#define MPI_Allgatherv_init nullptr
#define MPI_Alltoall_init nullptr
#define MPI_Alltoallv_init nullptr
#define MPI_Alltoallw_init nullptr
#define MPI_Reduce_scatter_init nullptr
#define MPI_Reduce_scatter_block_init nullptr
#define MPI_Scan_init nullptr
#define MPI_Exscan_init nullptr
#define MPI_Neighbor_allgather_init nullptr
#define MPI_Neighbor_allgatherv_init nullptr
#define MPI_Neighbor_alltoall_init nullptr
#define MPI_Neighbor_alltoallv_init nullptr
#define MPI_Neighbor_alltoallw_init nullptr
#define MPI_Comm_create_from_group nullptr
#define MPI_Intercomm_create_from_groups nullptr
#define CHECK_LARGE(name, ...) checkCall(mpi::specOf(mpi::CallId::name), MPI_##name);
#else
#define CHECK_LARGE(name, ...)                                                                               \
    checkCall(mpi::specOf(mpi::CallId::name), MPI_##name);                                                   \
    checkCall(mpi::specOf(mpi::CallId::name), MPI_##name##_c);
#endif
#define CHECK_CALL(name, ...) checkCall(mpi::specOf(mpi::CallId::name), MPI_##name);

void checkConstants(const check::Constants& ours) {
    CHECK(same(ours.byte, MPI_BYTE) && same(ours.packed, MPI_PACKED));
    CHECK(same(ours.groupNull, MPI_GROUP_NULL) && same(ours.groupEmpty, MPI_GROUP_EMPTY));
    CHECK(same(ours.windowNull, MPI_WIN_NULL) && same(ours.opNull, MPI_OP_NULL));
    for (std::size_t at = 0;
         const MPI_Op op : {MPI_MAX, MPI_MIN, MPI_SUM, MPI_PROD, MPI_LAND, MPI_BAND, MPI_LOR, MPI_BOR,
                            MPI_LXOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC, MPI_REPLACE, MPI_NO_OP}) {
        CHECK(same(ours.ops.at(at++), op));
    }
    CHECK(ours.inPlace == (std::uintptr_t)MPI_IN_PLACE && ours.root == MPI_ROOT &&
          ours.tagBoundKey == MPI_TAG_UB);
    CHECK(ours.threadSerialized == MPI_THREAD_SERIALIZED && ours.lockShared == MPI_LOCK_SHARED);
    CHECK(ours.noStore == MPI_MODE_NOSTORE && ours.noPut == MPI_MODE_NOPUT);
    CHECK(ours.noPrecede == MPI_MODE_NOPRECEDE && ours.noSucceed == MPI_MODE_NOSUCCEED);
    CHECK(ours.cartesian == MPI_CART && ours.graph == MPI_GRAPH);
    CHECK(ours.orderC == MPI_ORDER_C && ours.orderFortran == MPI_ORDER_FORTRAN);
}

} // namespace

int main() {
#ifdef OPEN_MPI
    const preload::Abi& abi = preload::openMpi;
    const preload::Abi& other = preload::mpich;
    checkConstants(check::openMpiConstants);
#else
    const preload::Abi& abi = preload::mpich;
    const preload::Abi& other = preload::openMpi;
    checkConstants(check::mpichConstants);
#endif
    CHECK(::dlsym(RTLD_DEFAULT, abi.marker) != nullptr);
    CHECK(::dlsym(RTLD_DEFAULT, other.marker) == nullptr);
    CHECK(same(abi.commWorld, MPI_COMM_WORLD));
    CHECK(same(abi.commSelf, MPI_COMM_SELF));
    CHECK(same(abi.commNull, MPI_COMM_NULL));
    CHECK(same(abi.requestNull, MPI_REQUEST_NULL));
    CHECK(same(abi.datatypeNull, MPI_DATATYPE_NULL));
    for (const auto size :
         {sizeof(MPI_Comm), sizeof(MPI_Request), sizeof(MPI_Win), sizeof(MPI_Group), sizeof(MPI_Datatype)}) {
        CHECK(abi.handleSize == size);
    }
    CHECK(sizeof(MPI_File) == sizeof(void*));
    CHECK(sizeof(MPI_Count) == sizeof(std::int64_t));
    CHECK(abi.anySource == MPI_ANY_SOURCE);
    CHECK(abi.procNull == MPI_PROC_NULL);
    CHECK(abi.statusIgnore == (std::uintptr_t)MPI_STATUS_IGNORE);
    CHECK(abi.statusIgnore == (std::uintptr_t)MPI_STATUSES_IGNORE);
    CHECK(abi.statusSize == sizeof(MPI_Status));
    CHECK(abi.sourceOffset == offsetof(MPI_Status, MPI_SOURCE));
    CHECK(abi.sourceOffset + sizeof(int) == offsetof(MPI_Status, MPI_TAG));
    CHECK(abi.lockExclusive == MPI_LOCK_EXCLUSIVE);
    CHECK(abi.modeNoCheck == MPI_MODE_NOCHECK);
    CHECK(abi.anyTag == MPI_ANY_TAG);
    CHECK(preload::undefined == MPI_UNDEFINED);
    CHECK(abi.threadMultiple == MPI_THREAD_MULTIPLE);
    RANKDBG_MPI_CALLS(CHECK_CALL, CHECK_LARGE)
    std::printf("%s\n", checks > 100 ? "checked" : "too few checks");
}
