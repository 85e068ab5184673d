// The entry points of every checked call. A call that MPI, a profiler or rankdbg makes is only passed on.

#include "checks/calls/call.hpp"
#include "preload/checks_link.hpp"
#include "preload/wrapper_names.hpp"

namespace rankdbg::check {
namespace {

using preload::Caller;

// The caller of the Fortran binding in progress, which goes on to call the C function.
thread_local Caller fortranCaller{};
// The checked call in progress, which a profiler passes on under its PMPI name.
thread_local std::optional<Id> passingOn;

struct Wrapper {
    const char* symbol;
    Id id;
    bool large;
    bool profiled = false;
    void* next = nullptr;
};

// The preload library stands before us, and leaves word of who has called it.
Caller callerOf(Caller own) {
    const auto told = std::exchange(rankdbg_caller, {});
    return told.site != 0 ? told : own;
}

int checked(Call& call) {
    const auto outerFortran = std::exchange(fortranCaller, {});
    const auto outerId = std::exchange(passingOn, call.id);
    const int status = handleCall(call);
    passingOn = outerId;
    fortranCaller = outerFortran;
    return status;
}

[[gnu::noinline]] int dispatch(Wrapper& wrapper, Words& words, Caller own) {
    // The preload library asks MPI questions of its own before it passes a call on.
    auto caller = isRecorded(wrapper.id) || wrapper.id == Id::Type_free ? callerOf(own) : own;
    if (__atomic_load_n(&wrapper.next, __ATOMIC_ACQUIRE) == nullptr) {
        void* next = preload::definitionFor(wrapper.symbol, pointerTo(caller.site));
        wrapper.profiled = treatAsInternal(next);
        __atomic_store_n(&wrapper.next, next, __ATOMIC_RELEASE);
    }
    const auto next = reinterpret_cast<Function>(wrapper.next);
    const bool again = wrapper.symbol[0] == 'P' && passingOn == wrapper.id && fortranCaller.site == 0;
    if (stage == Stage::Off || stage == Stage::Closing || insideChecks) {
        return callWith(next, words);
    }
    const bool fortran = fortranCaller.site != 0;
    caller = fortran ? fortranCaller : caller;
    Site& site = siteAt(caller.site);
    if (site.internal || again) {
        if (!again) {
            noteInternalCall(wrapper.id, words);
        }
        return callWith(next, words);
    }
    Call call{words, next, wrapper.id, wrapper.large, wrapper.profiled, fortran, &site, caller.stack};
    return checked(call);
}

// With the error code, a Fortran call has one argument more.
using FortranWords = std::array<Word, 14>;

[[gnu::noinline]] void throughBinding(const FortranWords& w, void*& next, const char* name, Caller own) {
    const auto caller = callerOf(own);
    if (__atomic_load_n(&next, __ATOMIC_RELAXED) == nullptr) {
        __atomic_store_n(&next, preload::definitionFor(name, pointerTo(caller.site)), __ATOMIC_RELAXED);
    }
    // One binding may call another.
    const auto outer = fortranCaller;
    fortranCaller = outer.site != 0 ? outer : caller;
    reinterpret_cast<void (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                              Word)>(next)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                                           w[11], w[12], w[13]);
    fortranCaller = outer;
}

} // namespace

#define RANKDBG_WORDS                                                                                        \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m

#define RANKDBG_C_WRAPPER(symbol, name, isLarge)                                                             \
    extern "C" [[gnu::visibility("default")]] int symbol(RANKDBG_WORDS) {                                    \
        static Wrapper wrapper{#symbol, Id::name, isLarge};                                                  \
        Words words{a, b, c, d, e, f, g, h, i, j, k, l, m};                                                  \
        return dispatch(wrapper, words, RANKDBG_CALLER);                                                     \
    }

#define RANKDBG_FORTRAN_WRAPPER(symbol)                                                                      \
    extern "C" [[gnu::visibility("default")]] void symbol(RANKDBG_WORDS, Word n) {                           \
        static void* next = nullptr;                                                                         \
        throughBinding({a, b, c, d, e, f, g, h, i, j, k, l, m, n}, next, #symbol, RANKDBG_CALLER);           \
    }

RANKDBG_MPI_CALLS(RANKDBG_WRAPPERS, RANKDBG_LARGE_WRAPPERS)
RANKDBG_LOCAL_CALLS(RANKDBG_WRAPPERS, RANKDBG_LARGE_WRAPPERS)

// NOLINTNEXTLINE(readability-identifier-naming): preload::behindChecksSymbol
extern "C" [[gnu::visibility("default")]] void* rankdbg_behind_checks(const char* name) {
    return preload::nextDefinition(name);
}

} // namespace rankdbg::check
