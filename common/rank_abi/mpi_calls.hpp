// The MPI calls that are recorded, and what each does. The preload library shares this, so it needs no
// library. A call that is not listed never proves a deadlock, and only a stack shows that a rank is in it.
#pragma once

#include <array>
#include <cstdint>

// NAME, its Fortran spelling, Role, Needs, then the positions of three arguments: the communicator, file or
// window; the root; the handle that the call makes. LARGE marks a call that has a `_c` form too.
// clang-format off
#define RANKDBG_MPI_CALLS(CALL, LARGE) \
    LARGE(Send, send, Send, Some, 5, -1, -1) \
    LARGE(Rsend, rsend, Send, Some, 5, -1, -1) \
    LARGE(Ssend, ssend, Send, All, 5, -1, -1) \
    LARGE(Bsend, bsend, Send, Nobody, 5, -1, -1) \
    LARGE(Isend, isend, Send, Some, 5, -1, 6) \
    LARGE(Irsend, irsend, Send, Some, 5, -1, 6) \
    LARGE(Issend, issend, Send, All, 5, -1, 6) \
    LARGE(Ibsend, ibsend, Send, Nobody, 5, -1, 6) \
    LARGE(Send_init, send_init, PrepareSend, Some, 5, -1, 6) \
    LARGE(Rsend_init, rsend_init, PrepareSend, Some, 5, -1, 6) \
    LARGE(Ssend_init, ssend_init, PrepareSend, All, 5, -1, 6) \
    LARGE(Bsend_init, bsend_init, PrepareSend, Nobody, 5, -1, 6) \
    LARGE(Recv, recv, Receive, All, 5, -1, -1) \
    LARGE(Irecv, irecv, Receive, All, 5, -1, 6) \
    LARGE(Recv_init, recv_init, PrepareReceive, All, 5, -1, 6) \
    LARGE(Sendrecv, sendrecv, Exchange, Some, 10, -1, -1) \
    LARGE(Sendrecv_replace, sendrecv_replace, Exchange, Some, 7, -1, -1) \
    LARGE(Isendrecv, isendrecv, Exchange, Some, 10, -1, 11) \
    LARGE(Isendrecv_replace, isendrecv_replace, Exchange, Some, 7, -1, 8) \
    CALL(Probe, probe, Probe, All, 2, -1, -1) \
    CALL(Mprobe, mprobe, Probe, All, 2, -1, 3) \
    CALL(Iprobe, iprobe, TryProbe, All, 2, -1, -1) \
    CALL(Improbe, improbe, TryProbe, All, 2, -1, 4) \
    LARGE(Mrecv, mrecv, Other, Nobody, -1, -1, -1) \
    CALL(Wait, wait, Wait, All, -1, -1, -1) \
    CALL(Waitall, waitall, Wait, All, -1, -1, -1) \
    CALL(Waitany, waitany, Wait, Some, -1, -1, -1) \
    CALL(Waitsome, waitsome, Wait, Some, -1, -1, -1) \
    CALL(Test, test, Test, All, -1, -1, -1) \
    CALL(Testall, testall, Test, All, -1, -1, -1) \
    CALL(Testany, testany, Test, Some, -1, -1, -1) \
    CALL(Testsome, testsome, Test, Some, -1, -1, -1) \
    CALL(Start, start, Start, Nobody, -1, -1, -1) \
    CALL(Startall, startall, Start, Nobody, -1, -1, -1) \
    CALL(Cancel, cancel, Cancel, Nobody, -1, -1, -1) \
    CALL(Request_free, request_free, FreeRequest, Nobody, -1, -1, -1) \
    CALL(Barrier, barrier, Collective, All, 0, -1, -1) \
    CALL(Ibarrier, ibarrier, Collective, All, 0, -1, 1) \
    LARGE(Bcast, bcast, Collective, Root, 4, 3, -1) \
    LARGE(Ibcast, ibcast, Collective, Root, 4, 3, 5) \
    LARGE(Scatter, scatter, Collective, Root, 7, 6, -1) \
    LARGE(Iscatter, iscatter, Collective, Root, 7, 6, 8) \
    LARGE(Scatterv, scatterv, Collective, Some, 8, 7, -1) \
    LARGE(Iscatterv, iscatterv, Collective, Some, 8, 7, 9) \
    LARGE(Gather, gather, Collective, AllAtRoot, 7, 6, -1) \
    LARGE(Igather, igather, Collective, AllAtRoot, 7, 6, 8) \
    LARGE(Gatherv, gatherv, Collective, Some, 8, 7, -1) \
    LARGE(Igatherv, igatherv, Collective, Some, 8, 7, 9) \
    LARGE(Reduce, reduce, Collective, AllAtRoot, 6, 5, -1) \
    LARGE(Ireduce, ireduce, Collective, AllAtRoot, 6, 5, 7) \
    LARGE(Allreduce, allreduce, Collective, All, 5, -1, -1) \
    LARGE(Iallreduce, iallreduce, Collective, All, 5, -1, 6) \
    LARGE(Allgather, allgather, Collective, All, 6, -1, -1) \
    LARGE(Iallgather, iallgather, Collective, All, 6, -1, 7) \
    LARGE(Allgatherv, allgatherv, Collective, Some, 7, -1, -1) \
    LARGE(Iallgatherv, iallgatherv, Collective, Some, 7, -1, 8) \
    LARGE(Alltoall, alltoall, Collective, All, 6, -1, -1) \
    LARGE(Ialltoall, ialltoall, Collective, All, 6, -1, 7) \
    LARGE(Alltoallv, alltoallv, Collective, Some, 8, -1, -1) \
    LARGE(Ialltoallv, ialltoallv, Collective, Some, 8, -1, 9) \
    LARGE(Alltoallw, alltoallw, Collective, Some, 8, -1, -1) \
    LARGE(Ialltoallw, ialltoallw, Collective, Some, 8, -1, 9) \
    LARGE(Reduce_scatter, reduce_scatter, Collective, Some, 5, -1, -1) \
    LARGE(Ireduce_scatter, ireduce_scatter, Collective, Some, 5, -1, 6) \
    LARGE(Reduce_scatter_block, reduce_scatter_block, Collective, All, 5, -1, -1) \
    LARGE(Ireduce_scatter_block, ireduce_scatter_block, Collective, All, 5, -1, 6) \
    LARGE(Scan, scan, Collective, Some, 5, -1, -1) \
    LARGE(Iscan, iscan, Collective, Some, 5, -1, 6) \
    LARGE(Exscan, exscan, Collective, Some, 5, -1, -1) \
    LARGE(Iexscan, iexscan, Collective, Some, 5, -1, 6) \
    LARGE(Neighbor_allgather, neighbor_allgather, Collective, Some, 6, -1, -1) \
    LARGE(Ineighbor_allgather, ineighbor_allgather, Collective, Some, 6, -1, 7) \
    LARGE(Neighbor_allgatherv, neighbor_allgatherv, Collective, Some, 7, -1, -1) \
    LARGE(Ineighbor_allgatherv, ineighbor_allgatherv, Collective, Some, 7, -1, 8) \
    LARGE(Neighbor_alltoall, neighbor_alltoall, Collective, Some, 6, -1, -1) \
    LARGE(Ineighbor_alltoall, ineighbor_alltoall, Collective, Some, 6, -1, 7) \
    LARGE(Neighbor_alltoallv, neighbor_alltoallv, Collective, Some, 8, -1, -1) \
    LARGE(Ineighbor_alltoallv, ineighbor_alltoallv, Collective, Some, 8, -1, 9) \
    LARGE(Neighbor_alltoallw, neighbor_alltoallw, Collective, Some, 8, -1, -1) \
    LARGE(Ineighbor_alltoallw, ineighbor_alltoallw, Collective, Some, 8, -1, 9) \
    CALL(Comm_dup, comm_dup, MakeComm, All, 0, -1, 1) \
    CALL(Comm_dup_with_info, comm_dup_with_info, MakeComm, All, 0, -1, 2) \
    CALL(Comm_idup, comm_idup, PostDup, All, 0, -1, 1) \
    CALL(Comm_idup_with_info, comm_idup_with_info, PostDup, All, 0, -1, 2) \
    CALL(Comm_split, comm_split, MakeComm, All, 0, -1, 3) \
    CALL(Comm_split_type, comm_split_type, MakeComm, Some, 0, -1, 4) \
    CALL(Comm_create, comm_create, MakeComm, Some, 0, -1, 2) \
    CALL(Comm_create_group, comm_create_group, MakeFromGroup, Nobody, 0, -1, 3) \
    CALL(Cart_create, cart_create, MakeComm, Some, 0, -1, 5) \
    CALL(Cart_sub, cart_sub, MakeComm, Some, 0, -1, 2) \
    CALL(Graph_create, graph_create, MakeComm, Some, 0, -1, 5) \
    CALL(Dist_graph_create, dist_graph_create, MakeComm, Some, 0, -1, 8) \
    CALL(Dist_graph_create_adjacent, dist_graph_create_adjacent, MakeComm, Some, 0, -1, 9) \
    CALL(Intercomm_create, intercomm_create, MakeComm, Some, 0, -1, 5) \
    CALL(Intercomm_merge, intercomm_merge, MakeComm, Some, 0, -1, 2) \
    CALL(Comm_set_name, comm_set_name, NameComm, Nobody, 0, -1, -1) \
    CALL(Comm_free, comm_free, FreeComm, Nobody, 0, -1, -1) \
    CALL(Comm_disconnect, comm_disconnect, FreeComm, Nobody, 0, -1, -1) \
    CALL(File_open, file_open, OpenFile, Some, 0, -1, 4) \
    CALL(File_close, file_close, CloseFile, Some, 0, -1, -1) \
    CALL(File_set_view, file_set_view, OnFile, Some, 0, -1, -1) \
    CALL(File_set_size, file_set_size, OnFile, Some, 0, -1, -1) \
    CALL(File_set_info, file_set_info, OnFile, Some, 0, -1, -1) \
    CALL(File_set_atomicity, file_set_atomicity, OnFile, Some, 0, -1, -1) \
    CALL(File_preallocate, file_preallocate, OnFile, Some, 0, -1, -1) \
    CALL(File_sync, file_sync, OnFile, Some, 0, -1, -1) \
    CALL(File_seek_shared, file_seek_shared, OnFile, Some, 0, -1, -1) \
    LARGE(File_read_all, file_read_all, OnFile, Some, 0, -1, -1) \
    LARGE(File_read_at_all, file_read_at_all, OnFile, Some, 0, -1, -1) \
    LARGE(File_read_ordered, file_read_ordered, OnFile, Some, 0, -1, -1) \
    LARGE(File_write_all, file_write_all, OnFile, Some, 0, -1, -1) \
    LARGE(File_write_at_all, file_write_at_all, OnFile, Some, 0, -1, -1) \
    LARGE(File_write_ordered, file_write_ordered, OnFile, Some, 0, -1, -1) \
    LARGE(File_iread_all, file_iread_all, OnFile, Some, 0, -1, 4) \
    LARGE(File_iread_at_all, file_iread_at_all, OnFile, Some, 0, -1, 5) \
    LARGE(File_iwrite_all, file_iwrite_all, OnFile, Some, 0, -1, 4) \
    LARGE(File_iwrite_at_all, file_iwrite_at_all, OnFile, Some, 0, -1, 5) \
    LARGE(File_read_all_begin, file_read_all_begin, OnFile, Some, 0, -1, -1) \
    LARGE(File_read_at_all_begin, file_read_at_all_begin, OnFile, Some, 0, -1, -1) \
    LARGE(File_read_ordered_begin, file_read_ordered_begin, OnFile, Some, 0, -1, -1) \
    LARGE(File_write_all_begin, file_write_all_begin, OnFile, Some, 0, -1, -1) \
    LARGE(File_write_at_all_begin, file_write_at_all_begin, OnFile, Some, 0, -1, -1) \
    LARGE(File_write_ordered_begin, file_write_ordered_begin, OnFile, Some, 0, -1, -1) \
    LARGE(Win_create, win_create, MakeWindow, Some, 4, -1, 5) \
    LARGE(Win_allocate, win_allocate, MakeWindow, Some, 3, -1, 5) \
    LARGE(Win_allocate_shared, win_allocate_shared, MakeWindow, Some, 3, -1, 5) \
    CALL(Win_create_dynamic, win_create_dynamic, MakeWindow, Some, 1, -1, 2) \
    CALL(Win_fence, win_fence, OnWindow, Some, 1, -1, -1) \
    CALL(Win_free, win_free, FreeWindow, Some, 0, -1, -1) \
    CALL(Barrier_init, barrier_init, PrepareCollective, Some, 0, -1, 2) \
    LARGE(Bcast_init, bcast_init, PrepareCollective, Some, 4, 3, 6) \
    LARGE(Scatter_init, scatter_init, PrepareCollective, Some, 7, 6, 9) \
    LARGE(Scatterv_init, scatterv_init, PrepareCollective, Some, 8, 7, 10) \
    LARGE(Gather_init, gather_init, PrepareCollective, Some, 7, 6, 9) \
    LARGE(Gatherv_init, gatherv_init, PrepareCollective, Some, 8, 7, 10) \
    LARGE(Reduce_init, reduce_init, PrepareCollective, Some, 6, 5, 8) \
    LARGE(Allreduce_init, allreduce_init, PrepareCollective, Some, 5, -1, 7) \
    LARGE(Allgather_init, allgather_init, PrepareCollective, Some, 6, -1, 8) \
    LARGE(Allgatherv_init, allgatherv_init, PrepareCollective, Some, 7, -1, 9) \
    LARGE(Alltoall_init, alltoall_init, PrepareCollective, Some, 6, -1, 8) \
    LARGE(Alltoallv_init, alltoallv_init, PrepareCollective, Some, 8, -1, 10) \
    LARGE(Alltoallw_init, alltoallw_init, PrepareCollective, Some, 8, -1, 10) \
    LARGE(Reduce_scatter_init, reduce_scatter_init, PrepareCollective, Some, 5, -1, 7) \
    LARGE(Reduce_scatter_block_init, reduce_scatter_block_init, PrepareCollective, Some, 5, -1, 7) \
    LARGE(Scan_init, scan_init, PrepareCollective, Some, 5, -1, 7) \
    LARGE(Exscan_init, exscan_init, PrepareCollective, Some, 5, -1, 7) \
    LARGE(Neighbor_allgather_init, neighbor_allgather_init, PrepareCollective, Some, 6, -1, 8) \
    LARGE(Neighbor_allgatherv_init, neighbor_allgatherv_init, PrepareCollective, Some, 7, -1, 9) \
    LARGE(Neighbor_alltoall_init, neighbor_alltoall_init, PrepareCollective, Some, 6, -1, 8) \
    LARGE(Neighbor_alltoallv_init, neighbor_alltoallv_init, PrepareCollective, Some, 8, -1, 10) \
    LARGE(Neighbor_alltoallw_init, neighbor_alltoallw_init, PrepareCollective, Some, 8, -1, 10) \
    CALL(Comm_spawn, comm_spawn, Connect, Some, 5, 4, -1) \
    CALL(Comm_spawn_multiple, comm_spawn_multiple, Connect, Some, 6, 5, -1) \
    CALL(Comm_accept, comm_accept, Connect, Some, 3, 2, -1) \
    CALL(Comm_connect, comm_connect, Connect, Some, 3, 2, -1) \
    CALL(Comm_join, comm_join, Other, Nobody, -1, -1, -1) \
    CALL(Comm_create_from_group, comm_create_from_group, Other, Nobody, -1, -1, -1) \
    CALL(Intercomm_create_from_groups, intercomm_create_from_groups, Other, Nobody, -1, -1, -1) \
    LARGE(Buffer_detach, buffer_detach, Other, Nobody, -1, -1, -1) \
    LARGE(File_read, file_read, AloneOnFile, Nobody, 0, -1, -1) \
    LARGE(File_read_at, file_read_at, AloneOnFile, Nobody, 0, -1, -1) \
    LARGE(File_read_shared, file_read_shared, AloneOnFile, Nobody, 0, -1, -1) \
    LARGE(File_write, file_write, AloneOnFile, Nobody, 0, -1, -1) \
    LARGE(File_write_at, file_write_at, AloneOnFile, Nobody, 0, -1, -1) \
    LARGE(File_write_shared, file_write_shared, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(File_read_all_end, file_read_all_end, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(File_read_at_all_end, file_read_at_all_end, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(File_read_ordered_end, file_read_ordered_end, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(File_write_all_end, file_write_all_end, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(File_write_at_all_end, file_write_at_all_end, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(File_write_ordered_end, file_write_ordered_end, AloneOnFile, Nobody, 0, -1, -1) \
    CALL(Win_lock, win_lock, Lock, Some, 3, -1, -1) \
    CALL(Win_lock_all, win_lock_all, Lock, Some, 1, -1, -1) \
    CALL(Win_unlock, win_unlock, Unlock, Some, 1, -1, -1) \
    CALL(Win_unlock_all, win_unlock_all, Unlock, Some, 0, -1, -1) \
    CALL(Win_flush, win_flush, Flush, Some, 1, -1, -1) \
    CALL(Win_flush_local, win_flush_local, Flush, Some, 1, -1, -1) \
    CALL(Win_flush_all, win_flush_all, Flush, Some, 0, -1, -1) \
    CALL(Win_flush_local_all, win_flush_local_all, Flush, Some, 0, -1, -1) \
    CALL(Win_post, win_post, Epoch, Nobody, 2, -1, -1) \
    CALL(Win_start, win_start, Epoch, Nobody, 2, -1, -1) \
    CALL(Win_complete, win_complete, Epoch, Nobody, 0, -1, -1) \
    CALL(Win_wait, win_wait, Epoch, Nobody, 0, -1, -1) \
    CALL(Finalize, finalize, Finalize, All, -1, -1, -1)
// clang-format on

namespace rankdbg::mpi {

enum class Role : std::uint8_t {
    Send,
    Receive,
    PrepareSend,
    PrepareReceive,
    Exchange,
    Probe,
    TryProbe,
    Wait,
    Test,
    Start,
    Cancel,
    FreeRequest,
    Collective,
    PrepareCollective,
    Connect, // a collective that also waits for another program
    MakeComm,
    PostDup,
    MakeFromGroup,
    NameComm,
    FreeComm,
    OpenFile,
    OnFile,
    AloneOnFile,
    CloseFile,
    MakeWindow,
    OnWindow,
    Lock,
    Unlock,
    Flush,
    Epoch,
    FreeWindow,
    Finalize,
    Other
};

// Whom an operation cannot complete without, in any library. With Some it depends on the library: a send
// may be buffered, and a collective may let a rank through. For a wait it says how many of its requests.
enum class Needs : std::uint8_t { Nobody, Some, All, Root, AllAtRoot };

struct CallSpec {
    const char* name;
    Role role;
    Needs needs;
    int on;
    int root;
    int made;
};

#define RANKDBG_CALL_ID(name, ...) name,
enum class CallId : std::uint16_t { RANKDBG_MPI_CALLS(RANKDBG_CALL_ID, RANKDBG_CALL_ID) };
#undef RANKDBG_CALL_ID

#define RANKDBG_CALL_SPEC(name, fortran, role, needs, on, root, made)                                        \
    CallSpec{"MPI_" #name, Role::role, Needs::needs, on, root, made},
inline constexpr std::array callSpecs = {RANKDBG_MPI_CALLS(RANKDBG_CALL_SPEC, RANKDBG_CALL_SPEC)};
#undef RANKDBG_CALL_SPEC

constexpr bool isKnown(CallId id) {
    return static_cast<std::size_t>(id) < callSpecs.size();
}

constexpr const CallSpec& specOf(CallId id) {
    return callSpecs[static_cast<std::size_t>(id)];
}

// The position of the count that, with the datatype after it, must make the same size on every member of a
// collective. -1 if there is none.
constexpr int equalCountAt(CallId id, bool atRoot) {
    using enum CallId;
    switch (id) {
    case Bcast:
    case Ibcast:
        return 1;
    case Reduce:
    case Ireduce:
    case Allreduce:
    case Iallreduce:
    case Reduce_scatter_block:
    case Ireduce_scatter_block:
    case Scan:
    case Iscan:
    case Exscan:
    case Iexscan:
        return 2;
    case Allgather:
    case Iallgather:
    case Alltoall:
    case Ialltoall:
        return 4;
    case Gather:
    case Igather:
        return atRoot ? 4 : 1;
    case Scatter:
    case Iscatter:
        return atRoot ? 1 : 4;
    default:
        return -1;
    }
}

// Collectives of one family match. I/O libraries mix the forms with and without an offset, and that works.
constexpr CallId familyOf(CallId id) {
    return id == CallId::File_read_at_all    ? CallId::File_read_all
           : id == CallId::File_write_at_all ? CallId::File_write_all
                                             : id;
}

} // namespace rankdbg::mpi
