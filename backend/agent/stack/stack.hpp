// A thread's stack as the user sees it: each MPI call is one frame, and none of ours shows.
#pragma once

#include "mi/types.hpp"

#include <map>
#include <set>

namespace rankdbg::agent {

// Which library each address of one process belongs to. GDB names it only for frames without a line.
class Libraries {
public:
    void add(const mi::Library& library);
    void remove(const std::string& path);
    // The file's name; nothing for the program itself.
    [[nodiscard]] std::optional<std::string> at(mi::Address address) const;
    [[nodiscard]] std::vector<std::string> paths() const;
    // `break MPI_Send` finds our wrapper as well as MPI's own function, and must stop only once.
    [[nodiscard]] bool isWrapper(mi::Address address) const;
    [[nodiscard]] bool hasChecks() const;

    // The paths of those whose symbols GDB may not have read: among the first `count` loaded, or at an
    // address.
    [[nodiscard]] std::vector<std::string> unread(std::optional<int> count) const;
    [[nodiscard]] std::vector<std::string> unreadAt(mi::Address address) const;
    void markRead(const std::vector<std::string>& paths);

private:
    [[nodiscard]] const mi::Library* find(mi::Address address) const;

    std::map<mi::Address, mi::Library> byStart_;
    std::map<std::string, int> unread_; // each with its place in the order of loading
    int loaded_ = 0;
};

// Whether a library, by its file's name, is MPI's or a language's run time.
bool isRunTime(std::string_view library);
// Whether a source file is a header of the system or of a library, whose templates the user did not write.
bool isLibraryHeader(std::string_view path);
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
