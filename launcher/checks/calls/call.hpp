// One call of the program's, as it is checked. The checks run under one lock, which a call gives up while it
// is in MPI or waits.
#pragma once

#include "checks/calls/calls.hpp"
#include "checks/calls/library.hpp"
#include "checks/findings.hpp"

#include <functional>
#include <optional>
#include <utility>

namespace rankdbg::check {

enum class Stage { Off, Running, Closing, Finalized };
inline Stage stage = Stage::Off;

// Set while the checks themselves run.
inline thread_local bool insideChecks = false;

void lockChecks();
void unlockChecks();

// Every argument is an integer or a pointer, which Linux's 64-bit conventions pass in a word each.
using Words = std::array<Word, 13>;
using Function = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

inline int callWith(Function function, const Words& w) {
    return function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
}

struct Call {
    Words& words;
    Function next;
    Id id;
    bool large;    // its counts are MPI_Count
    bool profiled; // a profiler expects to see this very call
    bool fortran;
    Site* site;
    Word stack; // the caller's stack pointer

    // The program has asked MPI to return errors, so what MPI refuses is no finding.
    bool tolerant = false;
    bool invalid = false;
    std::function<void()> postponed; // reports what MPI has not refused after all

    [[nodiscard]] const char* name() const { return nameOf(id); }
    [[nodiscard]] const mpi::CallSpec& spec() const { return specOf(id); }
    [[nodiscard]] Word& word(int at) const { return words[static_cast<std::size_t>(at)]; }
    [[nodiscard]] int integer(int at) const { return static_cast<int>(word(at)); }
    [[nodiscard]] std::int64_t count(int at) const {
        return large ? static_cast<std::int64_t>(word(at)) : integer(at);
    }
    [[nodiscard]] std::int64_t countIn(int at, std::int64_t index) const {
        return large ? pointer<std::int64_t>(at)[index] : pointer<int>(at)[index];
    }
    [[nodiscard]] Word handle(int at) const { return word(at) & library.handleMask; }
    template <class T = void>
    [[nodiscard]] T* pointer(int at) const {
        return pointerTo<T>(word(at));
    }
    // Gives the call a status to fill if the program has none.
    void demandStatus(int at, void* spare) const {
        word(at) = word(at) == library.abi.statusIgnore ? reinterpret_cast<Word>(spare) : word(at);
    }

    // Makes the real call, without the lock.
    int forward();

    template <class Text>
    void error(Kind kind, Text text, Related first = {}, Related second = {}) const {
        report({kind, true, site, first, second}, text);
    }
    template <class Text>
    void warn(Kind kind, Text text, Related first = {}) const {
        report({kind, false, site, first}, text);
    }
    // For a mistake that MPI may refuse by itself. `what` goes on from the call's name.
    template <class Text>
    [[gnu::cold, gnu::noinline]] void reject(Text what, Kind kind = Kind::InvalidArgument,
                                             Related first = {}) {
        const auto tell = [this, kind, first, text = format("%s %s", name(), std::string(what()).c_str())] {
            error(
                kind, [&] { return text; }, first);
        };
        if (!std::exchange(invalid, true)) {
            tolerant ? void(postponed = tell) : tell();
        }
    }
    // False, with a finding, if that argument is a null pointer.
    bool require(int at, const char* what);
};

// Each library that wraps MPI defines these two. The first takes the lock, and makes the call. The second
// hears of a call that MPI or a profiler makes.
int handleCall(Call& call);
void noteInternalCall(Id id, const Words& words);

} // namespace rankdbg::check
