// What a check has found. docs/protocol.md explains each field.
#pragma once

#include "api/heap.hpp"
#include "api/job_events.hpp"
#include "rank_abi/check_records.hpp"

namespace rankdbg {

struct RelatedPlace {
    std::string role; // such as "sent"
    RankSet ranks;
    Place place;
};
BOOST_DESCRIBE_STRUCT(RelatedPlace, (), (role, ranks, place))

// One element of a divergence.
struct ElementPair {
    int rank = 0;
    std::string index;
    std::string value;
    std::string saved;
};
BOOST_DESCRIBE_STRUCT(ElementPair, (), (rank, index, value, saved))

// From the lines that runs::Difference has of them.
std::optional<std::vector<ElementPair>> elementPairsOf(Rank rank, std::string_view table);

namespace event {

// It replaces an earlier one with the same number.
struct Finding {
    static constexpr std::string_view name = "finding";
    std::string kind;
    Severity severity = Severity::Error;
    RankSet ranks;
    std::string text;
    Place place; // where it was caught
    std::int64_t count = 1;
    std::vector<RelatedPlace> related;
    int number = 0;
    std::string suppress;                             // the line of a --suppress file that leaves it out
    std::optional<std::int64_t> bytes;                // of a leak, over all its ranks
    std::optional<std::vector<ElementPair>> elements; // of a divergence: each rank's first that differ

    [[nodiscard]] bool is(check::Kind wanted) const { return kind == check::nameOfKind(wanted); }
    // It explains a failure that has a stop or an exit of its own.
    [[nodiscard]] bool explainsCrash() const {
        return is(check::Kind::StackOverflow) || is(check::Kind::OutOfMemory);
    }
};
BOOST_DESCRIBE_STRUCT(Finding, (),
                      (kind, severity, ranks, text, place, count, related, number, suppress, bytes, elements))

} // namespace event

// A line of a --suppress file. Either part may have a shell's wildcards.
struct Suppression {
    std::string kind;
    std::string place; // FILE:LINE, a file, a function or a library

    [[nodiscard]] bool covers(const event::Finding& finding) const;
};
BOOST_DESCRIBE_STRUCT(Suppression, (), (kind, place))

event::Finding leakAt(const HeapLine& line, const RankSet& ranks);

// The error names the line.
Result<std::vector<Suppression>> parseSuppressions(std::string_view text);
std::string suppressionFor(const event::Finding& finding);

// "Type mismatch" for "type-mismatch". Nothing for what is no kind of finding.
std::optional<std::string> titleOfKind(std::string_view kind);

} // namespace rankdbg
