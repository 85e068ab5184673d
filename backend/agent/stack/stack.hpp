// A thread's stack as the user sees it: each MPI call is one frame, and none of ours shows.
#pragma once

#include "agent/stack/libraries.hpp"

#include <set>

namespace rankdbg::agent {

// By its file's ending, for where no address is at hand.
bool isFortran(const Place& place);
// "MPI_Recv" for any of its spellings, such as PMPI_Recv, pmpi_recv__ and ompi_recv_f.
std::optional<std::string> mpiCallName(std::string_view function);

class Stack {
public:
    static constexpr int limit = 300;

    // `held`: the rank still waits in our library, and counts as being in the frame that called MPI_Init.
    Stack(const std::vector<mi::CodePoint>& points, const Libraries& libraries, bool held);

    [[nodiscard]] bool passesThroughPython() const;
    // Puts Python's frames in the place of its interpreter's. Each run is one call of the interpreter's loop.
    void showPython(const std::vector<std::vector<Place>>& runs);
    [[nodiscard]] bool isPythonAt(int level) const { return pythonLevels_.contains(level); }

    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
    // Every frame that GDB found, for `where --mpi`.
    [[nodiscard]] const std::vector<Frame>& unfolded() const { return unfolded_; }
    [[nodiscard]] bool cut() const { return depth() >= limit; }
    // How many frames GDB gave.
    [[nodiscard]] int depth() const { return static_cast<int>(points_.size()); }
    // GDB's number for the frame at this level.
    [[nodiscard]] int gdbFrame(int level) const { return gdbFrames_.at(static_cast<std::size_t>(level)); }
    // The level of the user's innermost frame, if any frame is the user's.
    [[nodiscard]] std::optional<int> userLevel() const;
    [[nodiscard]] const Place& placeAt(int level) const {
        return frames_.at(static_cast<std::size_t>(level)).place;
    }
    [[nodiscard]] mi::CodePoint pointAt(int level) const;
    [[nodiscard]] const std::vector<mi::CodePoint>& points() const { return points_; }

    std::map<unsigned, std::uint64_t> registers; // some of those of GDB's frame 0, as it was read

private:
    void fold();
    [[nodiscard]] int firstShown() const;

    std::vector<mi::CodePoint> points_; // by GDB's numbers
    std::vector<Frame> unfolded_;
    std::vector<Frame> frames_; // never empty
    std::vector<int> gdbFrames_;
    std::set<int> pythonLevels_;
};

} // namespace rankdbg::agent
