// The entry points of every recorded call. Each forwards to the next definition of its own name, so that a
// profiler behind us still sees it. Only the outermost of nested calls is recorded.

#include "preload/checks_link.hpp"
#include "preload/invocation.hpp"
#include "preload/wrapper_names.hpp"

#include <initializer_list>

namespace rankdbg::preload {
namespace {

using mpi::Role;

[[gnu::always_inline]] inline void* resolved(void*& next, const char* name, void* caller) {
    void* known = __atomic_load_n(&next, __ATOMIC_RELAXED);
    if (known == nullptr) {
        known = definitionFor(name, caller);
        __atomic_store_n(&next, known, __ATOMIC_RELAXED);
    }
    return known;
}

using Recorder = int (*)(Invocation&);

constexpr Recorder recorderOf(mpi::CallId id) {
    switch (mpi::specOf(id).role) {
    case Role::Send:
    case Role::Receive:
    case Role::PrepareSend:
    case Role::PrepareReceive:
        return recordTransfer;
    case Role::Exchange:
        return recordExchange;
    case Role::Probe:
    case Role::TryProbe:
        return recordProbe;
    case Role::Wait:
    case Role::Test:
        return recordCompletion;
    case Role::Start:
        return recordStart;
    case Role::Cancel:
    case Role::FreeRequest:
        return recordRelease;
    case Role::Finalize:
        return recordFinalize;
    case Role::Lock:
    case Role::Unlock:
    case Role::Flush:
        return recordLock;
    case Role::AloneOnFile:
    case Role::Epoch:
    case Role::MakeFromGroup:
    case Role::Other:
        return recordOther;
    case Role::FreeComm:
    case Role::NameComm:
        return recordCommChange;
    default:
        return recordCollective;
    }
}

template <Recorder>
struct Tag;

template <Recorder Record>
int dispatch(Invocation& call) {
    if (!recording) {
        return call.forward();
    }
    // Freeing is recorded even inside another call, since MPI reuses a handle that a callback has freed.
    if constexpr (std::is_same_v<Tag<Record>, Tag<recordCommChange>>) {
        return Record(call);
    }
    const char onStack = 0;
    const auto frame = reinterpret_cast<Word>(&onStack);
    if (frame < self.outerFrame) {
        return call.forward();
    }
    call.thread = self.record != nullptr ? self.record : threadRecord();
    if (call.thread == nullptr) {
        return call.forward();
    }
    if (self.outerFrame != 0) { // an exception or a longjmp has left the last call
        const Change change;
        noteGap(mpi::Gap::Failure);
    }
    self.outerFrame = frame;
    call.site = self.fortranSite != 0 ? self.fortranSite : call.site;
    const int status = Record(call);
    self.outerFrame = 0;
    return status;
}

template <Recorder Record>
[[gnu::noinline]] int dispatchRare(Invocation& call) {
    return dispatch<Record>(call);
}

// The wrapper of a frequent call gets its own copy of the recording code, in which the call table's entries
// are constants. That saves a third of the wrapper's cost, but takes long to compile.
constexpr bool isFrequent(mpi::CallId id) {
    using enum mpi::CallId;
    for (const auto frequent : {Send, Isend, Recv, Irecv, Sendrecv, Wait, Waitall, Test, Bcast, Allreduce}) {
        if (id == frequent) {
            return true;
        }
    }
    return false;
}

int freeType(void* type, void*& next, const char* name, void* caller) {
    __atomic_add_fetch(&typesFreed, 1, __ATOMIC_RELAXED);
    return reinterpret_cast<int (*)(void*)>(resolved(next, name, caller))(type);
}

// With the error code, a Fortran call has one argument more.
using FortranWords = std::array<Word, 13>;

// Notes the caller of a Fortran binding. The binding goes on to call the C function, whose own return address
// is inside MPI and so gives no line of the program.
[[gnu::noinline]] void throughBinding(const FortranWords& w, void*& next, const char* name, void* caller) {
    using Function = void (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
    const auto function = reinterpret_cast<Function>(resolved(next, name, caller));
    self.fortranSite = reinterpret_cast<mpi::Site>(caller);
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
    self.fortranSite = 0;
}

} // namespace

#define RANKDBG_WORDS                                                                                        \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l

#define RANKDBG_C_WRAPPER(symbol, name, isLarge)                                                             \
    extern "C" [[gnu::visibility("default"), gnu::flatten]] int symbol(RANKDBG_WORDS) {                      \
        static void* next = nullptr;                                                                         \
        void* caller = __builtin_return_address(0);                                                          \
        rankdbg_caller = RANKDBG_CALLER;                                                                     \
        constexpr auto spec = mpi::specOf(mpi::CallId::name);                                                \
        Invocation call{{a, b, c, d, e, f, g, h, i, j, k, l},                                                \
                        nullptr,                                                                             \
                        reinterpret_cast<mpi::Site>(caller),                                                 \
                        nullptr,                                                                             \
                        mpi::CallId::name,                                                                   \
                        isLarge,                                                                             \
                        spec};                                                                               \
        call.next = reinterpret_cast<Invocation::Function>(resolved(next, #symbol, caller));                 \
        if constexpr (isFrequent(mpi::CallId::name) && !(isLarge)) {                                         \
            return dispatch<recorderOf(mpi::CallId::name)>(call);                                            \
        }                                                                                                    \
        return dispatchRare<recorderOf(mpi::CallId::name)>(call);                                            \
    }

#define RANKDBG_FORTRAN_WRAPPER(symbol)                                                                      \
    extern "C" [[gnu::visibility("default")]] void symbol(RANKDBG_WORDS, Word m) {                           \
        static void* next = nullptr;                                                                         \
        rankdbg_caller = RANKDBG_CALLER;                                                                     \
        throughBinding({a, b, c, d, e, f, g, h, i, j, k, l, m}, next, #symbol, __builtin_return_address(0)); \
    }

RANKDBG_MPI_CALLS(RANKDBG_WRAPPERS, RANKDBG_LARGE_WRAPPERS)

// MPI reuses a freed datatype's handle for a type of another size, so cached sizes must be dropped.
extern "C" [[gnu::visibility("default")]] int MPI_Type_free(void* type) {
    static void* next = nullptr;
    rankdbg_caller = RANKDBG_CALLER;
    return freeType(type, next, "MPI_Type_free", __builtin_return_address(0));
}

extern "C" [[gnu::visibility("default")]] int PMPI_Type_free(void* type) {
    static void* next = nullptr;
    rankdbg_caller = RANKDBG_CALLER;
    return freeType(type, next, "PMPI_Type_free", __builtin_return_address(0));
}

} // namespace rankdbg::preload
