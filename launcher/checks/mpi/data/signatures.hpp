// Type signatures: the sequence of basic types in a message, without their places in memory.
#pragma once

#include "checks/calls/named_types.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::check {

// A polynomial hash of a sequence, so that those of two sequences give that of both.
struct Digest {
    std::uint64_t hash = 0;
    std::uint64_t power = 1;
};

// A sequence that a datatype repeats. Types that are equal in memory, such as MPI_INT and MPI_INTEGER, count
// as one.
struct Pattern {
    using Ptr = std::shared_ptr<const Pattern>;
    struct Part {
        Ptr pattern;
        std::int64_t bytes;
    };

    std::int64_t size = 0;
    Scalar scalar = Scalar::Any; // set if it is a single one
    TypeName name = 0;           // set if all its elements have that datatype
    Digest digest;
    std::vector<Part> parts;
};

// Each gives null for what matches anything: MPI_BYTE, MPI_PACKED, and what we do not know.
Pattern::Ptr patternOf(TypeName name, std::int64_t size);
Pattern::Ptr patternOf(std::vector<Pattern::Part> parts);

// Of the first bytes of the endlessly repeated pattern. Nothing if they end inside an element.
std::optional<std::uint64_t> digestOf(const Pattern& pattern, std::int64_t bytes);

// A count of a datatype, as ranks tell each other of it.
struct Amount {
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    std::uint64_t digest = 0; // 0 if it matches anything
    TypeName name = 0;        // 0 for a derived datatype
    TypeName elements = 0;    // Pattern::name
    std::uint8_t elementSize = 0;
    Scalar scalar = Scalar::Any;
};

// "8 x MPI_REAL"
std::string describe(const Amount& amount);

// Alike: the datatypes differ, which MPI forbids, but are the same in memory.
enum class Match { Same, Alike, OtherCount, OtherType };
// For two sides that must be equal.
Match compare(const Amount& one, const Amount& other);
// For a message that may be shorter than the receive, whose datatype has this pattern.
Match compareMessage(const Amount& sent, const Amount& room, const Pattern* pattern);

constexpr const char* alikeRemark = " The two are the same in memory here, but MPI requires one datatype.";

} // namespace rankdbg::check
