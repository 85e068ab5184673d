// What the checks know of each communicator.
#pragma once

#include "checks/mpi/checkers.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace rankdbg::check {

struct Comm {
    Word handle = 0;
    // Equal on all members without a message: a hash of the parent's id, of the members, and of how many
    // such the parent has made. It is 0 if members may lack the checks, which then compare no notes.
    std::uint64_t id = 0;
    int rank = 0;
    int size = 0;
    bool inter = false;
    bool tolerant = false;                         // its error handler is not the default one
    bool votes = true;                             // its collectives are compared
    std::shared_ptr<const std::vector<int>> peers; // the world rank for each rank that calls can name
    std::unordered_map<std::uint64_t, std::uint64_t> children;
    // Counts the collectives that let no rank through before all have come.
    std::uint64_t barriers = 0;
    std::uint64_t newsAtBarrier = 0;
    const Site* inCollective = nullptr;

    [[nodiscard]] int peerCount() const { return static_cast<int>(peers->size()); }
    [[nodiscard]] int worldRank(int peer) const { return (*peers)[static_cast<std::size_t>(peer)]; }
};
using CommPtr = std::shared_ptr<Comm>;

void beginComms();
const CommPtr& worldComm();
// Errors that belong to no communicator go to MPI_COMM_WORLD's handler, or from MPI 4 on to MPI_COMM_SELF's.
bool worldIsTolerant();

// The communicator that is the call's argument. Null, with a finding, if it is invalid.
CommPtr useComm(Call& call, int at);
// A private one with the same members, which every member must make at the same point.
CommPtr makeTwin(const Comm& comm);
// The ranks that the members of one group have in another, or MPI_UNDEFINED.
std::vector<int> translateGroup(Word group, Word toComm);

} // namespace rankdbg::check
