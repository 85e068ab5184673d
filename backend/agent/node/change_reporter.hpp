// Tells the session of stops and exits: merged, and after the output that the ranks wrote before them.
#pragma once

#include "agent/node/output_relay.hpp"
#include "wire/channel.hpp"

namespace rankdbg::agent {

class ChangeReporter {
public:
    ChangeReporter(wire::Channel& channel, OutputRelay& output) : channel_(channel), output_(output) {}

    void stopped(Rank rank, Stop stop);
    // `unfinalized` is where it exited with code 0, if it never called MPI_Finalize.
    void exited(Rank rank, Exit exit, std::optional<Place> unfinalized = {});
    void lost(Rank rank, std::string reason);
    void found(event::Finding finding);
    // Ranks that we end ourselves are no news.
    void silence() { silent_ = true; }

private:
    Task<> send();

    wire::Channel& channel_;
    OutputRelay& output_;
    Merger<Stop> stopped_;
    Merger<Exit> exited_;
    Merger<Label> lost_;
    Merger<Place> unfinalized_;
    std::vector<event::Finding> findings_;
    bool sending_ = false;
    bool silent_ = false;
};

} // namespace rankdbg::agent
