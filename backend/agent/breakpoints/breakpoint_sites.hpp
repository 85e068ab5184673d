// What one GDB holds for one breakpoint.
//
// GDB resolves the location into *anchors*: plain breakpoints with a site in every process, which it keeps
// right as libraries come and go. A Fortran name can need several. Where a site is not where the user means,
// a *stand-in* at the right address of that one process takes its place.
#pragma once

#include "agent/breakpoints/placement.hpp"
#include "mi/gdb.hpp"

#include "base/rank_set.hpp"
#include <map>

namespace rankdbg::agent {

struct Process {
    Rank rank;
    symbols::Program* program = nullptr;
};
using Processes = std::map<mi::InferiorId, Process>;

class BreakpointSites : public std::enable_shared_from_this<BreakpointSites> {
public:
    // `users`: the location is the user's, and not one of the agent's own, which GDB's sites serve as they
    // are.
    BreakpointSites(mi::Gdb& gdb, const Processes& processes, std::string location, bool users)
        : gdb_(gdb), processes_(processes), location_(std::move(location)), users_(users) {}

    Task<Result<>> insert();
    void remove();
    // Other ranks are not slowed at its sites. Done when that is in force.
    Task<> armFor(RankSet ranks);
    // False if the breakpoint is not one of these anchors.
    bool changed(const mi::Breakpoint& breakpoint);
    // After a command for GDB itself: puts back what is not `present`.
    Task<> restore(std::set<mi::BreakpointNumber> present);

    // GDB's words, if no loaded code had the location.
    [[nodiscard]] std::optional<Error> whyPending() const;
    [[nodiscard]] const std::vector<Placement>& of(Rank rank) const;
    // Whether GDB has, or may switch on, a site after one address and before the other.
    [[nodiscard]] bool hasSiteBetween(Rank rank, mi::Address after, mi::Address before) const;
    // Whether a library has brought or taken a site.
    [[nodiscard]] bool hasShifted() const;

private:
    using Key = std::pair<mi::InferiorId, mi::Address>;
    struct Anchor {
        std::string location;
        mi::Breakpoint inGdb;
        bool synonym = false;  // only its sites in Fortran count
        bool shifting = false; // its sites have changed since it was set
    };

    Task<Result<>> addAnchor(std::string location, bool synonym);
    [[nodiscard]] std::set<std::string> synonyms() const;
    void place();
    [[nodiscard]] bool isArmed(mi::InferiorId inferior) const;
    [[nodiscard]] std::vector<int> sitesToSwitch(const Anchor& anchor, bool on) const;
    Task<> switchSites();
    Task<> updateStandIns();
    Task<> addStandIn(Key key);

    mi::Gdb& gdb_;
    const Processes& processes_;
    std::string location_;
    bool users_;
    bool removed_ = false;
    RankSet armed_;
    std::vector<Anchor> anchors_;
    std::map<Key, Placement> placed_; // by the anchors' sites that count
    std::map<Rank, std::vector<Placement>> byRank_;
    std::map<Key, std::optional<mi::BreakpointNumber>> standIns_; // without a number until GDB has answered
    std::vector<Promise<>> awaitingSwitch_;
    bool switching_ = false;
};

} // namespace rankdbg::agent
