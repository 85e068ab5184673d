// What a library of checks tells the agent. The library fills a Record and passes it to its trap, an empty
// function on which the agent keeps a breakpoint. So a rank that nobody traces only makes a call.
#pragma once

#include <array>
#include <cstdint>

namespace rankdbg::check {

constexpr const char* libraryPrefix = "librankdbg-check";
constexpr const char* trapSymbol = "rankdbg_check_trap";
constexpr const char* holdsSymbol = "rankdbg_check_holds";
// Set if any checks are on: all of rankdbg's part of LD_PRELOAD.
constexpr const char* librariesVariable = "RANKDBG_CHECK_LIBRARIES";
// Set if the session can prove a deadlock, without which no call may be held.
constexpr const char* holdVariable = "RANKDBG_HOLD_CALLS";

enum class Kind : std::uint8_t {
    InvalidArgument,
    TypeMismatch,
    CollectiveMismatch,
    Truncation,
    BufferSize,
    BufferOverlap,
    BufferInUse,
    RequestMisuse,
    UnsafeSend,
    Unreceived,
    MessageRace,
    RmaEpoch,
    RmaRace,
    ThreadMisuse,
    HandleLeak,
    HeapOverflow,
    UseAfterFree,
    BadFree,
    Leak,
    Uninitialised,
    Nan,
    DivisionByZero,
    Overflow,
    StackOverflow,
    OutOfMemory,
    Divergence
};

struct KindSpec {
    const char* name;
    const char* title;
};

// In the order of Kind.
inline constexpr std::array kinds = {KindSpec{"invalid-argument", "Invalid argument"},
                                     KindSpec{"type-mismatch", "Type mismatch"},
                                     KindSpec{"collective-mismatch", "Collective mismatch"},
                                     KindSpec{"truncation", "Truncated message"},
                                     KindSpec{"buffer-size", "Buffer too small"},
                                     KindSpec{"buffer-overlap", "Overlapping buffers"},
                                     KindSpec{"buffer-in-use", "Buffer in use"},
                                     KindSpec{"request-misuse", "Misused request"},
                                     KindSpec{"unsafe-send", "Reliance on buffering"},
                                     KindSpec{"unreceived", "Message never received"},
                                     KindSpec{"message-race", "Message race"},
                                     KindSpec{"rma-epoch", "Wrong one-sided epoch"},
                                     KindSpec{"rma-race", "One-sided race"},
                                     KindSpec{"thread-misuse", "Misused thread"},
                                     KindSpec{"handle-leak", "Leaked handle"},
                                     KindSpec{"heap-overflow", "Heap overflow"},
                                     KindSpec{"use-after-free", "Use after free"},
                                     KindSpec{"bad-free", "Bad free"},
                                     KindSpec{"leak", "Leak"},
                                     KindSpec{"uninitialised", "Unset value"},
                                     KindSpec{"nan", "NaN"},
                                     KindSpec{"division-by-zero", "Division by zero"},
                                     KindSpec{"overflow", "Overflow"},
                                     KindSpec{"stack-overflow", "Stack overflow"},
                                     KindSpec{"out-of-memory", "Out of memory"},
                                     KindSpec{"divergence", "Divergence"}};

constexpr const char* nameOfKind(Kind kind) {
    return kinds.at(static_cast<std::size_t>(kind) % kinds.size()).name;
}

// Another place that explains a finding. In a finding's text, {who} stands for the first one's rank, and
// {at} and {at2} for " at FILE:LINE" of each. {of} stands for " of `u`", the name of the record's block.
struct OtherEnd {
    std::array<char, 16> role{}; // empty if there is none
    int rank = 0;
    std::uint64_t site = 0;    // a return address in the reporting process, or 0
    std::uint64_t callers = 0; // or else the address of a heap::Callers
};

enum class Scalar : std::uint8_t { Any, Signed, Unsigned, Real, Logical, Character };

// The memory that a call uses, for the agent to hold against the debug information.
struct Buffer {
    std::uint64_t address = 0;
    std::uint64_t end = 0;      // of the last element
    std::uint64_t firstEnd = 0; // set if the datatype may reach into other variables on purpose
    std::uint64_t stack = 0;    // set if a Fortran call keeps the buffer: the stack pointer of its caller
    Scalar scalar = Scalar::Any;
    int scalarSize = 0;
};

enum class Purpose : std::uint8_t {
    Finding,
    Limit,  // the text says what is no longer checked
    Note,   // the text is news of the record's kind, and no finding
    Buffer, // the text is such as "MPI_Send reads 8 x MPI_INT"
    Fatal,  // MPI is about to end the job for the error in the text
    End,    // the counters are final
    Leaks   // the same, and the program has freed all that it will
};

struct Record {
    Purpose purpose = Purpose::Finding;
    Kind kind = Kind::InvalidArgument;
    bool error = false;
    std::uint64_t site = 0;    // the finding's place, unless that is the present call
    std::uint64_t callers = 0; // the address of a heap::Callers, which tell that place better
    std::uint64_t block = 0;   // the address of the heap block that it is about
    std::uint64_t counter = 0; // the address of a 64-bit count of its occurrences
    std::uint64_t table = 0;   // the address of a divergence's elements, as runs::Difference lists them
    std::uint16_t tableSize = 0;
    std::array<OtherEnd, 2> related{};
    Buffer buffer;
    std::array<char, 896> text{};
};

enum class Release : int { None, InCycle, Forsaken };

// A call that the library would have let through is held until its partner arrives. The agent releases it
// when the session has proved that the partner never will.
struct Holds {
    int waiting = 0;
    Release release = Release::None;
};

} // namespace rankdbg::check
