// The findings that come as signals: the traps of `catch nan`, faults at guard pages, and stack overflows.
#pragma once

#include "agent/checks/float_traps.hpp"
#include "agent/checks/rank_findings.hpp"
#include "agent/checks/rank_heap.hpp"

namespace rankdbg::agent {

class HaltClassifier;

class SignalChecks {
public:
    // `shellStack` is as in wire::Contact.
    SignalChecks(DebuggedRank& rank, RankFindings& findings, RankHeap& heap, FloatTraps& floatTraps,
                 const std::string& shellStack)
        : rank_(rank), findings_(findings), heap_(heap), floatTraps_(floatTraps), shellStack_(shellStack) {}

    // For a halt that FloatTraps has taken. Nothing if the rank should run on.
    Task<std::optional<Stop>> classifyException(mi::Halt halt, HaltClassifier& catchpoints);
    // True for a fault at a guard page, which the rank's own handler is going to report.
    Task<bool> claimsFault(mi::Halt halt);
    // Adds to a stop at a fault what is known of its cause.
    Task<Stop> explainFault(mi::Halt halt, Stop stop);

private:
    Task<std::uint64_t> faultAddress(mi::ThreadId thread);

    DebuggedRank& rank_;
    RankFindings& findings_;
    RankHeap& heap_;
    FloatTraps& floatTraps_;
    const std::string& shellStack_;
};

} // namespace rankdbg::agent
