#include "checks/mpi/threads.hpp"

#include "checks/lasting.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
#include <vector>

namespace rankdbg::check {
namespace {

struct Inside {
    const void* thread;
    Id id;
    const Site* site;
};

thread_local bool isMainThread = false;
Lasting<std::vector<Inside>> threadsInside;

const char* levelName() {
    return library.threadLevel == 0                                    ? "MPI_THREAD_SINGLE"
           : library.threadLevel == library.constants.threadSerialized ? "MPI_THREAD_SERIALIZED"
                                                                       : "MPI_THREAD_FUNNELED";
}

bool isInParallelRegion() {
    const auto inParallel = reinterpret_cast<int (*)()>(::dlsym(RTLD_DEFAULT, "omp_in_parallel"));
    ::dlerror(); // so that the program does not find our error
    return inParallel != nullptr && inParallel() != 0;
}

} // namespace

void noteMainThread() {
    isMainThread = true;
}

ThreadInCall::ThreadInCall(const Call& call)
    : outermost_(std::ranges::find(*threadsInside, &isMainThread, &Inside::thread) == threadsInside->end()) {
    if (!outermost_) {
        return;
    }
    // Libraries answer an inquiry without touching anything that threads share.
    const bool certain = checkerOf(call.id) != checkInquiry;
    const bool finalizes = call.id == Id::Finalize;
    if (!isMainThread && finalizes) {
        call.error(Kind::ThreadMisuse,
                   [] { return "MPI_Finalize must be called by the thread that has initialised MPI."; });
    } else if (!isMainThread && library.threadLevel < library.constants.threadSerialized) {
        report({Kind::ThreadMisuse, certain, call.site}, [&] {
            return format(
                "%s is called by another thread than the one that has initialised MPI, which %s forbids. Ask "
                "MPI_Init_thread for a higher level.",
                call.name(), levelName());
        });
    } else if (library.threadLevel == 0 && call.site->passes == 1 && isInParallelRegion()) {
        call.warn(Kind::ThreadMisuse, [&] {
            return format("%s is called in a parallel region, but MPI_THREAD_SINGLE allows no other thread. "
                          "Ask MPI_Init_thread for a higher level.",
                          call.name());
        });
    } else if (!threadsInside->empty() &&
               (finalizes || library.threadLevel == library.constants.threadSerialized)) {
        const auto other = threadsInside->front();
        const bool bothCertain = certain && checkerOf(other.id) != checkInquiry;
        report({Kind::ThreadMisuse, bothCertain, call.site, {"inside", other.site->key}}, [&] {
            return format("%s is called while another thread is in %s{at}, which %s forbids.", call.name(),
                          nameOf(other.id), finalizes ? "MPI" : levelName());
        });
    }
    threadsInside->push_back({&isMainThread, call.id, call.site});
    if (library.threadLevel == library.constants.threadSerialized && certain) {
        lingerAmongThreads(call);
    }
}

ThreadInCall::~ThreadInCall() {
    if (outermost_) {
        threadsInside->erase(std::ranges::find(*threadsInside, &isMainThread, &Inside::thread));
    }
}

bool isAloneInMpi() {
    return threadsInside->size() <= 1;
}

void lingerAmongThreads(const Call& call) {
    if (call.site->passes > 1) {
        return;
    }
    if (!isMainThread || isInParallelRegion()) {
        constexpr useconds_t moment = 30'000;
        unlockChecks();
        ::usleep(moment);
        lockChecks();
    }
}

bool hasLeftStack(const Call& call, Word buffer, Word stackThen) {
    if (buffer < stackThen || buffer >= call.stack) {
        return false;
    }
    pthread_attr_t attributes;
    void* lowest = nullptr;
    std::size_t size = 0;
    if (::pthread_getattr_np(::pthread_self(), &attributes) == 0) {
        ::pthread_attr_getstack(&attributes, &lowest, &size);
        ::pthread_attr_destroy(&attributes);
    }
    return stackThen - reinterpret_cast<Word>(lowest) < size &&
           call.stack - reinterpret_cast<Word>(lowest) < size;
}

} // namespace rankdbg::check
