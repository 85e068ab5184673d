#include "preload/recording.hpp"

#include "preload/communicators.hpp"
#include "preload/invocation.hpp"

#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace rankdbg::preload {
namespace {

bool opened = false;
mpi::Table<int, 1024> programThreads;
mpi::Site finalizeSite = 0;
bool finalizeAnnounces = false;

template <class Visit>
void forEachThread(Visit visit) {
    DIR* folder = ::opendir("/proc/self/task");
    if (folder == nullptr) {
        return;
    }
    while (const dirent* entry = ::readdir(folder)) {
        if (const auto tid = static_cast<int>(std::strtol(entry->d_name, nullptr, 10)); tid > 0) {
            visit(tid);
        }
    }
    ::closedir(folder);
}

void noteHelperThreads() {
    forEachThread([](int tid) {
        bool programs = programThreads.used == decltype(programThreads)::capacity;
        for (int index = 0; index < programThreads.used; ++index) {
            programs = programs || programThreads[index] == tid;
        }
        if (auto& helpers = records->helpers;
            !programs && helpers.used < decltype(records->helpers)::capacity) {
            helpers[helpers.used++] = tid;
        }
    });
}

// From here on the rank is inside MPI_Finalize for good.
void enterFinalize() {
    mpi::Thread* thread = threadRecord();
    const Change change;
    if (thread != nullptr) {
        enter(*thread, {.site = finalizeSite, .id = mpi::CallId::Finalize}, true);
    }
    records->stage = mpi::Stage::Finalizing;
    self.outerFrame = ~Word{0};
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, and their callbacks may still communicate.
// Our attribute is the oldest, so it is deleted last, and its callback marks the rank as finalising.
bool announceFinalize(Word commSelf) {
    const auto copy = +[](Word, int, void*, void*, void*, int* copied) { return *copied = 0; };
    const auto remove = +[](Word, int, void*, void*) {
        enterFinalize();
        return 0;
    };
    int key = 0;
    return askMpi("PMPI_Comm_create_keyval", copy, remove, &key, nullptr) &&
           askMpi("PMPI_Comm_set_attr", commSelf, key, nullptr);
}

} // namespace

void openRecords() {
    // Beyond the limit on file sizes, ftruncate would raise SIGXFSZ.
    rlimit limit{};
    if (opened || std::getenv(mpi::noRecordsVariable) != nullptr || ::getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
        limit.rlim_cur < sizeof(mpi::Records)) {
        return;
    }
    const int fd = static_cast<int>(::syscall(SYS_memfd_create, mpi::recordsName, MFD_CLOEXEC));
    opened = fd >= 0 && ::ftruncate(fd, sizeof(mpi::Records)) == 0 &&
             ::mmap(records, sizeof(mpi::Records), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) !=
                 MAP_FAILED;
    if (!opened) {
        ::close(fd);
    }
}

void noteProgramThreads() {
    forEachThread([](int tid) {
        if (programThreads.used < decltype(programThreads)::capacity) {
            programThreads[programThreads.used++] = tid;
        }
    });
}

void beginRecording() {
    if (!opened) {
        return;
    }
    const Abi* abi = loadedAbi();
    int level = 0;
    if (abi == nullptr || !askMpi("PMPI_Query_thread", &level)) {
        records->gap = mpi::Gap::Untraceable;
        return;
    }
    library = {.abi = *abi,
               .handleMask = abi->handleSize == sizeof(int) ? Word{0xffffffff} : ~Word{0},
               .commNull = resolve(abi->commNull),
               .requestNull = resolve(abi->requestNull),
               .datatypeNull = resolve(abi->datatypeNull),
               .typeSize = reinterpret_cast<decltype(library.typeSize)>(nextDefinition("PMPI_Type_size_x")),
               .commRank = reinterpret_cast<decltype(library.commRank)>(nextDefinition("PMPI_Comm_rank"))};
    noteHelperThreads();
    records->concurrent = level == abi->threadMultiple;
    recording = true;
    addPredefinedComms(resolve(abi->commWorld), resolve(abi->commSelf));
    finalizeAnnounces = announceFinalize(resolve(abi->commSelf));
    const Change change;
    records->stage = mpi::Stage::Running;
}

void forgoRecording() {
    if (opened) {
        records->gap = mpi::Gap::Untraceable;
    }
}

int recordFinalize(Invocation& call) {
    if (finalizeSite != 0) {
        return call.forward();
    }
    finalizeSite = call.site;
    self.outerFrame = 0;
    self.fortranSite = 0;
    if (!finalizeAnnounces) {
        enterFinalize();
    }
    const int status = call.forward();
    const Change change;
    leave(*call.thread);
    records->stage = mpi::Stage::Finalized;
    return status;
}

} // namespace rankdbg::preload
