// The rows of `why` and `queues`. docs/protocol.md explains each field.
#pragma once

#include "api/stops.hpp"
#include "base/groups.hpp"

#include <cstdint>

namespace rankdbg {

BOOST_DEFINE_ENUM_CLASS(Verdict, Progressing, Waiting, Deadlock)

struct Situation {
    static constexpr bool flatJson = true;
    std::optional<std::string> call; // absent outside MPI
    std::optional<std::string> arguments;
    Place place;
    std::optional<RankSet> waitsFor;
    std::string text;
    bool stuck = false;                 // proved
    std::optional<std::string> through; // the library's function between the place and the call
};
BOOST_DESCRIBE_STRUCT(Situation, (), (call, arguments, place, waitsFor, text, stuck, through))

// Unreceived: its send has returned, so the library holds it. Recent: a call that was made.
BOOST_DEFINE_ENUM_CLASS(QueueKind, Send, Receive, Collective, Unreceived, Recent)

struct QueueEntry {
    static constexpr bool flatJson = true;
    QueueKind kind = QueueKind::Send;
    std::string call;
    std::optional<std::string> peer; // a world rank, "any", or such as "rank+1"
    std::optional<std::string> tag;
    std::optional<std::int64_t> bytes;
    std::optional<std::string> communicator;
    Place place;
    std::int64_t count = 1; // on each of the ranks
};
BOOST_DESCRIBE_STRUCT(QueueEntry, (), (kind, call, peer, tag, bytes, communicator, place, count))

namespace event {

struct Diagnosis {
    static constexpr std::string_view name = "diagnosis";
    Verdict verdict = Verdict::Progressing;
    std::string text; // the whole answer, rows included
    Groups<Situation> groups;
    std::vector<std::string> causes;
    std::optional<bool> unasked; // a batch run tells of a long wait, and goes on
};
BOOST_DESCRIBE_STRUCT(Diagnosis, (), (verdict, text, groups, causes, unasked))

struct Queues {
    static constexpr std::string_view name = "queues";
    std::string text;
    Groups<QueueEntry> groups;
};
BOOST_DESCRIBE_STRUCT(Queues, (), (text, groups))

} // namespace event
} // namespace rankdbg
