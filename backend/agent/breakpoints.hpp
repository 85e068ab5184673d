// The breakpoints of one shared GDB.
//
// GDB holds one plain breakpoint for each of the user's, with a site in every process, and keeps the sites
// right as libraries come and go. All that differs between ranks is decided here: who it is for, its
// condition, ignore counts, hits, and whether a temporary one is used up. GDB would share those.
// A breakpoint at one rank's address is no way out: GDB copies it into every process that loads a library.
#pragma once

#include "mi/gdb.hpp"
#include "wire/queries.hpp"

#include <set>

namespace rankdbg::agent {

// The agent's own breakpoints have ids below zero. After these two come those that catch crashes.
constexpr BreakpointId mainBreakpoint{-1};
constexpr BreakpointId fortranMainBreakpoint{-2};
// This one and all below it each serve an `until`.
constexpr BreakpointId firstUntilBreakpoint{-100};

// Whether it stands at a place in the code. The others are for Traps.
inline bool hasPlace(BreakpointKind kind) {
    return kind != BreakpointKind::Watchpoint && kind != BreakpointKind::Syscall;
}

class Breakpoints {
public:
    using Spec = wire::query::SetBreakpoint;

    explicit Breakpoints(mi::Gdb& gdb) : gdb_(gdb) {}

    void addRank(mi::InferiorId inferior, Rank rank) { ranks_[inferior] = rank; }
    void changed(const mi::Breakpoint& breakpoint);

    // Done when it is in force. Gives GDB's words if the location is pending.
    Task<Result<std::string>> set(Spec spec);
    void remove(BreakpointId id);
    void ignore(BreakpointId id, Rank rank, int count);
    // The rank can never stop there again, so it need not be slowed there.
    void retire(BreakpointId id, Rank rank);

    // After a command for GDB itself: puts back what is not `present`.
    Task<> restore(std::set<mi::BreakpointNumber> present);

    [[nodiscard]] const Spec* spec(BreakpointId id) const;
    // Those that are armed for this rank at this address.
    [[nodiscard]] std::vector<Spec> armedAt(Rank rank, mi::Address address) const;
    // True if this hit is at a Fortran procedure's heading, and another will follow at its first statement.
    Task<bool> deferToBody(BreakpointId id, mi::Halt halt);
    // Counts a hit whose condition held. False if it is to be ignored.
    bool hit(BreakpointId id, Rank rank);

    [[nodiscard]] std::vector<mi::CodePoint> sites(BreakpointId id, Rank rank) const;
    [[nodiscard]] int hits(BreakpointId id, Rank rank) const;

private:
    struct Entry {
        Spec spec;
        std::optional<mi::Breakpoint> inGdb; // absent until GDB has answered, and for what Traps carries out
        // For a location that was pending or fits several procedures: what stands in for each heading.
        std::map<Place, std::optional<mi::Breakpoint>> bodies;
        std::map<Rank, int> hits;
        std::map<Rank, int> ignore;
        std::set<Rank> retired;
        std::vector<Promise<>> awaitingSync;
        bool syncing = false;
        bool shifting = false; // its sites have changed since it was set

        [[nodiscard]] bool armedFor(Rank rank) const;
    };

    [[nodiscard]] Entry* find(BreakpointId id) const;
    [[nodiscard]] std::vector<int> sitesToSwitch(const Entry& entry, bool on) const;
    Task<Result<mi::Breakpoint>> insert(Spec spec);
    Task<> sync(BreakpointId id);
    Task<> switchSites(std::shared_ptr<Entry> entry);

    mi::Gdb& gdb_;
    std::map<mi::InferiorId, Rank> ranks_;
    std::map<BreakpointId, std::shared_ptr<Entry>> entries_;
};

} // namespace rankdbg::agent
