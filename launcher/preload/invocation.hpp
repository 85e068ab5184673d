// One MPI call as it passes through our wrapper, and the function that records each kind of call.
#pragma once

#include "preload/journal.hpp"
#include "preload/mpi_library.hpp"

namespace rankdbg::preload {

// The loaded MPI.
struct Library {
    Abi abi;
    Word handleMask;
    Word commNull;
    Word requestNull;
    Word datatypeNull;
    int (*typeSize)(Word, std::int64_t*);
    int (*commRank)(Word, int*);
};
inline Library library{};
inline std::uint64_t typesFreed = 1;

// Calls an MPI function past our wrappers. True on success.
template <class... Arguments>
bool askMpi(const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(nextDefinition(name));
    return function != nullptr && function(arguments...) == 0;
}

inline Word handleAt(const void* handles, int index = 0) {
    return library.abi.handleSize == sizeof(int) ? static_cast<const std::uint32_t*>(handles)[index]
                                                 : static_cast<const Word*>(handles)[index];
}

// Room for an MPI_Status of Open MPI or of MPICH.
using Status = std::array<std::uint64_t, 3>;

// Every argument of the recorded calls is an integer or a pointer. Linux's 64-bit conventions pass each in a
// word that the caller clears away, so twelve words forward any call, which ignores the words that it lacks.
struct Invocation {
    using Function = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

    std::array<Word, 12> words;
    Function next;
    mpi::Site site;
    mpi::Thread* thread;
    mpi::CallId id;
    bool large; // the call's counts are MPI_Count
    // A copy of the call table's entry, since GCC 12 does not fold a read of the table into a constant. With
    // constant argument positions, the words stay in registers.
    mpi::CallSpec ownSpec;

    [[nodiscard]] const mpi::CallSpec& spec() const { return ownSpec; }
    [[nodiscard]] Word word(int at) const { return words[static_cast<std::size_t>(at)]; }
    [[nodiscard]] int integer(int at) const { return static_cast<int>(word(at)); }
    [[nodiscard]] Word handle(int at) const { return word(at) & library.handleMask; }
    template <class T = void>
    [[nodiscard]] T* pointer(int at) const {
        return reinterpret_cast<T*>(word(at)); // NOLINT(performance-no-int-to-ptr): it came as one
    }
    // A wildcard receive tells whom it matched only through its status.
    void demandStatus(int at, void* spare) {
        if (word(at) == library.abi.statusIgnore) {
            words[static_cast<std::size_t>(at)] = reinterpret_cast<Word>(spare);
        }
    }
    [[nodiscard]] int forward() const {
        const auto& w = words;
        return next(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]);
    }
};

inline bool isWildcard(const mpi::Call& receive) {
    return receive.peer == mpi::any || receive.tag == mpi::any;
}

// record_messages.cpp
// The datatype is the argument after the count. Gives 0 where MPI will report an error.
std::int64_t bytesOf(const Invocation& call, int countAt);
int recordTransfer(Invocation& call);
int recordExchange(Invocation& call);
int recordProbe(Invocation& call);
// Counts the message that a receive got. Only a wildcard needs the status.
void countMatch(const mpi::Call& posted, const void* status);
// record_requests.cpp
int recordCompletion(Invocation& call);
int recordStart(Invocation& call);
int recordRelease(Invocation& call);
// record_collectives.cpp
int recordCollective(Invocation& call);
int recordOther(Invocation& call);
int recordCommChange(Invocation& call);
// record_locks.cpp
int recordLock(Invocation& call);
// recording.cpp
int recordFinalize(Invocation& call);

} // namespace rankdbg::preload
