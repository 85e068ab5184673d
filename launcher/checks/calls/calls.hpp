// The calls that are checked: those of RANKDBG_MPI_CALLS, and the ones below, which never wait and so are not
// recorded.
#pragma once

#include "rank_abi/mpi_calls.hpp"

// NAME, its Fortran spelling, the function that checks it, and a letter for each leading argument:
//   c t g o w  a communicator, datatype, group, operation or window that the call uses
//   C T G O    where it puts one that the program must free     A  a datatype that the program need not free
//   Q  where it puts a request     n  a count     i  an int that is not negative     *  a pointer to a result
//   s r  a buffer that it reads or writes, followed by the count and the datatype     .  anything
// clang-format off
#define RANKDBG_LOCAL_CALLS(CALL, LARGE) \
    CALL(Comm_rank, comm_rank, checkInquiry, "c*") \
    CALL(Comm_size, comm_size, checkInquiry, "c*") \
    CALL(Comm_remote_size, comm_remote_size, checkInquiry, "c*") \
    CALL(Comm_compare, comm_compare, checkInquiry, "cc*") \
    CALL(Comm_test_inter, comm_test_inter, checkInquiry, "c*") \
    CALL(Comm_get_parent, comm_get_parent, checkParent, "*") \
    CALL(Comm_group, comm_group, checkByLetters, "cG") \
    CALL(Comm_remote_group, comm_remote_group, checkByLetters, "cG") \
    CALL(Comm_set_errhandler, comm_set_errhandler, checkSetHandler, "c") \
    CALL(Errhandler_set, errhandler_set, checkSetHandler, "c") \
    CALL(Comm_get_errhandler, comm_get_errhandler, checkGetHandler, "c*") \
    CALL(Errhandler_get, errhandler_get, checkGetHandler, "c*") \
    CALL(Cart_coords, cart_coords, checkInquiry, "cii") \
    CALL(Cart_get, cart_get, checkInquiry, "ci") \
    CALL(Cart_rank, cart_rank, checkInquiry, "c.*") \
    CALL(Cart_shift, cart_shift, checkShift, "ci.**") \
    CALL(Group_size, group_size, checkInquiry, "g*") \
    CALL(Group_rank, group_rank, checkInquiry, "g*") \
    CALL(Group_compare, group_compare, checkInquiry, "gg*") \
    CALL(Group_translate_ranks, group_translate_ranks, checkInquiry, "gi.g") \
    CALL(Group_incl, group_incl, checkSubgroup, "gi.G") \
    CALL(Group_excl, group_excl, checkSubgroup, "gi.G") \
    CALL(Group_range_incl, group_range_incl, checkByLetters, "gi.G") \
    CALL(Group_range_excl, group_range_excl, checkByLetters, "gi.G") \
    CALL(Group_union, group_union, checkByLetters, "ggG") \
    CALL(Group_intersection, group_intersection, checkByLetters, "ggG") \
    CALL(Group_difference, group_difference, checkByLetters, "ggG") \
    CALL(Group_from_session_pset, group_from_session_pset, checkByLetters, "..G") \
    CALL(Group_free, group_free, checkFree, "") \
    LARGE(Op_create, op_create, checkByLetters, "*.O") \
    CALL(Op_free, op_free, checkFree, "") \
    LARGE(Reduce_local, reduce_local, checkLocalReduction, "..nto") \
    LARGE(Type_contiguous, type_contiguous, checkNewType, "ntT") \
    LARGE(Type_vector, type_vector, checkNewType, "nn.tT") \
    CALL(Type_hvector, type_hvector, checkNewType, "nn.tT") \
    LARGE(Type_create_hvector, type_create_hvector, checkNewType, "nn.tT") \
    LARGE(Type_indexed, type_indexed, checkNewType, "n..tT") \
    CALL(Type_hindexed, type_hindexed, checkNewType, "n..tT") \
    LARGE(Type_create_hindexed, type_create_hindexed, checkNewType, "n..tT") \
    LARGE(Type_create_indexed_block, type_create_indexed_block, checkNewType, "nn.tT") \
    LARGE(Type_create_hindexed_block, type_create_hindexed_block, checkNewType, "nn.tT") \
    CALL(Type_struct, type_struct, checkNewType, "n...T") \
    LARGE(Type_create_struct, type_create_struct, checkNewType, "n...T") \
    LARGE(Type_create_subarray, type_create_subarray, checkNewType, "i***.tT") \
    LARGE(Type_create_darray, type_create_darray, checkNewType, "iii****.tT") \
    LARGE(Type_create_resized, type_create_resized, checkNewType, "t..T") \
    CALL(Type_dup, type_dup, checkNewType, "tT") \
    CALL(Type_create_f90_real, type_create_f90_real, checkByLetters, "..A") \
    CALL(Type_create_f90_complex, type_create_f90_complex, checkByLetters, "..A") \
    CALL(Type_create_f90_integer, type_create_f90_integer, checkByLetters, ".A") \
    LARGE(Type_get_contents, type_get_contents, checkTypeContents, "t") \
    CALL(Type_commit, type_commit, checkCommit, "*") \
    CALL(Type_free, type_free, checkFree, "") \
    LARGE(Type_size, type_size, checkInquiry, "t*") \
    LARGE(Type_get_extent, type_get_extent, checkInquiry, "t**") \
    LARGE(Get_count, get_count, checkInquiry, "*t*") \
    LARGE(Pack, pack, checkByLetters, "s...n*c") \
    LARGE(Unpack, unpack, checkByLetters, ".n*r..c") \
    LARGE(Buffer_attach, buffer_attach, checkAttach, ".n") \
    LARGE(Comm_attach_buffer, comm_attach_buffer, checkAttach, "c") \
    LARGE(Imrecv, imrecv, checkMatchedReceive, "") \
    CALL(Request_get_status, request_get_status, checkPeek, ".*") \
    CALL(Grequest_start, grequest_start, checkByLetters, "....Q") \
    CALL(Psend_init, psend_init, checkPartitioned, "...t..c.*") \
    CALL(Precv_init, precv_init, checkPartitioned, "...t..c.*") \
    LARGE(File_iread, file_iread, checkByLetters, ".r..Q") \
    LARGE(File_iread_at, file_iread_at, checkByLetters, "..r..Q") \
    LARGE(File_iread_shared, file_iread_shared, checkByLetters, ".r..Q") \
    LARGE(File_iwrite, file_iwrite, checkByLetters, ".s..Q") \
    LARGE(File_iwrite_at, file_iwrite_at, checkByLetters, "..s..Q") \
    LARGE(File_iwrite_shared, file_iwrite_shared, checkByLetters, ".s..Q") \
    CALL(File_get_view, file_get_view, checkByLetters, "..AA") \
    CALL(File_get_group, file_get_group, checkByLetters, ".G") \
    CALL(Win_get_group, win_get_group, checkByLetters, "wG") \
    CALL(Win_set_errhandler, win_set_errhandler, checkWindowHandler, "w") \
    CALL(Win_attach, win_attach, checkByLetters, "w") \
    CALL(Win_detach, win_detach, checkByLetters, "w") \
    CALL(Win_sync, win_sync, checkFlush, "w") \
    CALL(Win_test, win_test, checkEpoch, "w*") \
    LARGE(Put, put, checkAccess, "") \
    LARGE(Rput, rput, checkAccess, "") \
    LARGE(Get, get, checkAccess, "") \
    LARGE(Rget, rget, checkAccess, "") \
    LARGE(Accumulate, accumulate, checkAccess, "") \
    LARGE(Raccumulate, raccumulate, checkAccess, "") \
    LARGE(Get_accumulate, get_accumulate, checkAccess, "") \
    LARGE(Rget_accumulate, rget_accumulate, checkAccess, "") \
    CALL(Fetch_and_op, fetch_and_op, checkAccess, "") \
    CALL(Compare_and_swap, compare_and_swap, checkAccess, "")
// clang-format on

namespace rankdbg::check {

// The recorded calls come first, with the numbers of mpi::CallId.
#define RANKDBG_CHECKED_ID(name, ...) name,
enum class Id : std::uint16_t {
    RANKDBG_MPI_CALLS(RANKDBG_CHECKED_ID, RANKDBG_CHECKED_ID)
        RANKDBG_LOCAL_CALLS(RANKDBG_CHECKED_ID, RANKDBG_CHECKED_ID)
};
#undef RANKDBG_CHECKED_ID

#define RANKDBG_LOCAL_NAME(name, ...) "MPI_" #name,
inline constexpr std::array localNames = {RANKDBG_LOCAL_CALLS(RANKDBG_LOCAL_NAME, RANKDBG_LOCAL_NAME)};
#undef RANKDBG_LOCAL_NAME

#define RANKDBG_LOCAL_LETTERS(name, fortran, checker, letters) letters,
inline constexpr std::array<const char*, localNames.size()> localLetters = {
    RANKDBG_LOCAL_CALLS(RANKDBG_LOCAL_LETTERS, RANKDBG_LOCAL_LETTERS)};
#undef RANKDBG_LOCAL_LETTERS

constexpr bool isRecorded(Id id) {
    return mpi::isKnown(static_cast<mpi::CallId>(id));
}

// Only for a recorded call.
constexpr const mpi::CallSpec& specOf(Id id) {
    return mpi::specOf(static_cast<mpi::CallId>(id));
}

constexpr const char* nameOf(Id id) {
    return isRecorded(id) ? specOf(id).name
                          : localNames[static_cast<std::size_t>(id) - mpi::callSpecs.size()];
}

constexpr const char* lettersOf(Id id) {
    return isRecorded(id) ? "" : localLetters[static_cast<std::size_t>(id) - mpi::callSpecs.size()];
}

} // namespace rankdbg::check
