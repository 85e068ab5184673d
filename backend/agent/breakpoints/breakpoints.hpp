// The breakpoints of one shared GDB.
//
// Each of the user's has plain sites in every process: see BreakpointSites. All that differs between ranks is
// decided here: who it is for, its condition, ignore counts, hits, and whether a temporary one is used up.
// GDB would share those.
#pragma once

#include "agent/breakpoints/breakpoint_sites.hpp"
#include "wire/queries.hpp"

#include "agent/breakpoints/owner.hpp"
#include <set>
#include <span>

namespace rankdbg::agent {

// Whether it stands at a place in the code. The others are for Watchpoints and FloatTraps.
inline bool hasPlace(BreakpointKind kind) {
    return kind != BreakpointKind::Watchpoint && kind != BreakpointKind::Syscall &&
           kind != BreakpointKind::Nan;
}

class Breakpoints {
public:
    using Spec = wire::query::BreakpointSpec;

    // Of one breakpoint on one rank. A hit is a pass whose condition held.
    struct Tally {
        std::int64_t hits = 0;
        std::int64_t ignoresLeft = 0;

        // False if they are all to be ignored.
        bool count(std::int64_t more) {
            hits += more;
            return std::exchange(ignoresLeft, std::max<std::int64_t>(ignoresLeft - more, 0)) < more;
        }
    };
    // While one exists, GDB may be getting breakpoints whose places are not known here.
    using Change = std::shared_ptr<const void>;

    explicit Breakpoints(mi::Gdb& gdb) : gdb_(gdb) {}

    void addRank(mi::InferiorId inferior, Process process) { processes_[inferior] = process; }
    void changed(const mi::Breakpoint& breakpoint);

    // Done when it is in force. Gives GDB's words if the location is pending.
    Task<Result<std::optional<Error>>> set(BreakpointOwner owner, Spec spec);
    void remove(BreakpointOwner owner);
    // The rank can never stop there again, so it need not be slowed there.
    void retire(BreakpointOwner owner, Rank rank);

    // After a command for GDB itself: puts back what is not `present`.
    Task<> restore(std::set<mi::BreakpointNumber> present);

    // Whether there are only crash hooks, none of which has been in a library that came or went.
    [[nodiscard]] bool hasOnlyFixedHooks() const;
    [[nodiscard]] const Spec* spec(BreakpointOwner owner) const;
    // Those that are armed for this rank at this address.
    [[nodiscard]] std::map<BreakpointOwner, Spec> armedAt(Rank rank, mi::Address address) const;
    [[nodiscard]] std::map<BreakpointId, Spec> armedOfKind(Rank rank, BreakpointKind kind) const;
    // A breakpoint on a procedure that begins with a loop is armed for the first pass alone. For that it must
    // hear of every halt as it comes, and again just before armedAt is asked about it.
    void noteHalt(const mi::Halt& halt, Rank rank);
    void prepareToClassify(const mi::Halt& halt, Rank rank);
    // Counts a hit whose condition held. Gives its number, unless it is to be ignored.
    std::optional<std::int64_t> hit(BreakpointOwner owner, Rank rank);

    [[nodiscard]] std::vector<mi::CodePoint> sites(BreakpointOwner owner, Rank rank) const;
    // Why it does not stand where the user asked.
    [[nodiscard]] std::optional<std::string> note(BreakpointOwner owner, Rank rank) const;
    // Null if there is no such breakpoint.
    Tally* tally(BreakpointOwner owner, Rank rank);

    [[nodiscard]] Change beginChange();
    [[nodiscard]] bool isChanging() const { return change_.use_count() > 1; }
    // Whether some are armed there, and all of those are the user's.
    [[nodiscard]] bool hasOnlyUsersAt(Rank rank, mi::Address address) const;
    // An error says why the bytes from a site to `end` cannot be patched.
    [[nodiscard]] Result<> requireRoom(Rank rank, mi::Address site, mi::Address end) const;

    // Called before any breakpoint is set, changed or removed.
    std::function<void()> beforeChange = [] {};
    // Awaited before GDB is given a new breakpoint.
    std::function<Task<>()> beforeInsert;

private:
    struct Entry {
        Spec spec;
        std::shared_ptr<BreakpointSites> sites; // null for what Watchpoints carries out
        std::map<Rank, Tally> tallies;
        std::set<Rank> retired;
        std::set<std::pair<mi::ThreadId, mi::Address>>
            expected;                // first statements that threads are bound for
        std::set<Rank> passingAgain; // the halt that is being classified is a later pass of a loop

        [[nodiscard]] bool armedFor(Rank rank) const;
        [[nodiscard]] std::span<const Placement> placements(Rank rank) const;
    };

    [[nodiscard]] Entry* find(BreakpointOwner owner) const;
    Task<> sync(BreakpointOwner owner);

    mi::Gdb& gdb_;
    Processes processes_;
    Change change_ = std::make_shared<int>();
    std::map<BreakpointOwner, std::shared_ptr<Entry>> entries_;
};

} // namespace rankdbg::agent
