// Where this node's ranks arrive: the agent's side of rank_abi/handshake.hpp.
#pragma once

#include "base/ids.hpp"
#include "io/streams.hpp"
#include "rank_abi/handshake.hpp"
#include "wire/contact.hpp"

namespace rankdbg::agent {

struct Identity {
    Rank rank;
    int size = 1;
    int pid = 0;
    int thread = 0; // the kernel's id of the thread that the user cares about
    bool beforeMain = false;
    std::string program;
    std::string world;
    std::optional<int> ownLibraries; // how many it had before MPI_Init loaded more
    std::optional<wire::Core> core;  // then there is no process, and the pid is 0
    std::string root;                // the folder that shows its files, if they are not ours: see RankRoot
};

// One process, from its call of MPI_Init until it is told to go on.
class ArrivingRank {
public:
    ArrivingRank(io::Loop& loop, io::Fd socket, int pid);

    [[nodiscard]] int pid() const { return pid_; }
    // Nothing if the process ended first.
    Task<std::optional<Identity>> introduction();
    // Nothing if the rank could not hand over its output.
    [[nodiscard]] std::optional<handshake::Descriptors> descriptors() const;
    void dismiss(handshake::Decision::Kind kind, std::string_view message = {});

private:
    io::Loop& loop_;
    io::Fd socket_;
    int pid_;
    std::array<io::Fd, 4> descriptors_;
};

class RankListener {
public:
    RankListener(io::Loop& loop, io::Fd listener,
                 std::function<void(std::shared_ptr<ArrivingRank>)> onVisitor);

private:
    void accept();

    io::Loop& loop_;
    io::Fd listener_;
    io::Watch watch_;
    std::function<void(std::shared_ptr<ArrivingRank>)> onVisitor_;
};

// The file that a process runs, as the process itself would name it.
std::string programOf(int pid);

} // namespace rankdbg::agent
