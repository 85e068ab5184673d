// The arguments of each collective, which its nonblocking and persistent forms share.
#pragma once

#include "checks/calls/calls.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

namespace rankdbg::check {

// The members on which a buffer counts.
enum class Who : std::uint8_t { Nobody, All, Root, Others, AfterFirst };
// One block for all peers, or one for each of them.
enum class Blocks : std::uint8_t { One, Each };

// Positions of arguments. With displacements, the count is an array.
struct Side {
    Who who = Who::Nobody;
    Blocks blocks = Blocks::One;
    int buffer = -1;
    int count = -1;
    int type = -1;
    int displacements = -1;

    struct Member {
        int rank = 0;
        bool inter = false;
        std::optional<int> root;

        // `ownRoot` is MPI_ROOT.
        [[nodiscard]] bool isRoot(int ownRoot) const { return root == (inter ? ownRoot : rank); }
    };

    // The root's side of an intercommunicator takes no other part.
    [[nodiscard]] bool isUsedBy(const Member& member, int ownRoot) const {
        const bool aside = member.inter && member.root && *member.root < 0;
        switch (who) {
        case Who::All:
            return !aside;
        case Who::Root:
            return member.isRoot(ownRoot);
        case Who::Others:
            return !aside && !member.isRoot(ownRoot);
        case Who::AfterFirst:
            return member.rank > 0;
        default:
            return false;
        }
    }
};

struct CollectiveForm {
    std::string_view name;
    Side send;
    Side receive;
    int op = -1;

    [[nodiscard]] constexpr bool varies() const {
        return send.displacements >= 0 || receive.displacements >= 0;
    }
    [[nodiscard]] constexpr bool hasTypeArrays() const { return name.ends_with('w'); }
    [[nodiscard]] constexpr bool isNeighborly() const { return name.starts_with("neighbor"); }
};

namespace forms {

using enum Who;
using enum Blocks;

// clang-format off
inline constexpr std::array table = std::to_array<CollectiveForm>({
    {"barrier"},
    {"bcast", {Root, One, 0, 1, 2}, {Others, One, 0, 1, 2}},
    {"gather", {All, One, 0, 1, 2}, {Root, Each, 3, 4, 5}},
    {"gatherv", {All, One, 0, 1, 2}, {Root, Each, 3, 4, 6, 5}},
    {"scatter", {Root, Each, 0, 1, 2}, {All, One, 3, 4, 5}},
    {"scatterv", {Root, Each, 0, 1, 3, 2}, {All, One, 4, 5, 6}},
    {"allgather", {All, One, 0, 1, 2}, {All, Each, 3, 4, 5}},
    {"allgatherv", {All, One, 0, 1, 2}, {All, Each, 3, 4, 6, 5}},
    {"alltoall", {All, Each, 0, 1, 2}, {All, Each, 3, 4, 5}},
    {"alltoallv", {All, Each, 0, 1, 3, 2}, {All, Each, 4, 5, 7, 6}},
    {"alltoallw", {All, Each, 0, 1, 3, 2}, {All, Each, 4, 5, 7, 6}},
    {"reduce", {All, One, 0, 2, 3}, {Root, One, 1, 2, 3}, 4},
    {"allreduce", {All, One, 0, 2, 3}, {All, One, 1, 2, 3}, 4},
    {"scan", {All, One, 0, 2, 3}, {All, One, 1, 2, 3}, 4},
    {"exscan", {All, One, 0, 2, 3}, {AfterFirst, One, 1, 2, 3}, 4},
    {"reduce_scatter_block", {All, Each, 0, 2, 3}, {All, One, 1, 2, 3}, 4},
    {"reduce_scatter", {}, {}, 4}, // its one array of counts serves both sides
    {"neighbor_allgather", {All, One, 0, 1, 2}, {All, Each, 3, 4, 5}},
    {"neighbor_allgatherv", {All, One, 0, 1, 2}, {All, Each, 3, 4, 6, 5}},
    {"neighbor_alltoall", {All, Each, 0, 1, 2}, {All, Each, 3, 4, 5}},
    {"neighbor_alltoallv", {All, Each, 0, 1, 3, 2}, {All, Each, 4, 5, 7, 6}},
    {"neighbor_alltoallw", {All, Each, 0, 1, 3, 2}, {All, Each, 4, 5, 7, 6}}});
// clang-format on

constexpr const CollectiveForm* named(std::string_view name) {
    name.remove_prefix(name.starts_with('i') ? 1 : 0);
    name.remove_suffix(name.ends_with("_init") ? 5 : 0);
    const auto* found = std::ranges::find(table, name, &CollectiveForm::name);
    return found != table.end() ? found : nullptr;
}

#define RANKDBG_FORM(name, fortran, ...) named(#fortran),
inline constexpr std::array byCall = {RANKDBG_MPI_CALLS(RANKDBG_FORM, RANKDBG_FORM)};
#undef RANKDBG_FORM

} // namespace forms

// Only for a call whose role is Collective or PrepareCollective.
inline const CollectiveForm& formOfCollective(Id id) {
    return *forms::byCall[static_cast<std::size_t>(id)];
}

} // namespace rankdbg::check
