// The start and the end of a run that is saved or compared, and the function that follows each kind of call.

#include "checks/run/choices.hpp"
#include "checks/run/directed_receives.hpp"
#include "checks/run/growth.hpp"
#include "checks/run/operations.hpp"

#include <cstdio>
#include <unistd.h>

namespace rankdbg::check {
namespace {

using RunMode = runs::Settings::Mode;

const runs::Settings* runSettings = nullptr;
runs::Home ownHome;
bool hasLooked = false;

// Only the job's first MPI program can make the index, and so only that one is saved.
bool makeIndex(const runs::Settings& settings) {
    std::vector<std::uint64_t> nodes(static_cast<std::size_t>(library.worldSize));
    const auto own = runs::thisNode();
    real<"PMPI_Allgather">(&own, sizeof own, library.byte, nodes.data(), sizeof own, library.byte,
                           library.world);
    const auto homes = runs::homesOf(nodes);
    const auto failure = ownRank == 0 ? runs::writeIndex(settings.indexOf(settings.passes), homes) : "";
    std::array<std::int64_t, 1> failed = {failure.empty() ? 0 : 1};
    combineOverRanks(failed, Op::Max, library.world);
    if (!failure.empty()) {
        (void)std::fprintf(stderr, "rankdbg: This program is not saved. %s\n", failure.c_str());
    }
    ownHome = homes[static_cast<std::size_t>(ownRank)];
    return failed[0] == 0;
}

int followFinalize(Call& call) {
    runs::Record end{.key = {'E', 0}, .act = runs::Act::End, .detail = -1};
    endChoices();
    tellStep(call, end.named("finalize"), {});
    std::array<std::int64_t, 1> unfinished = {course->finish() ? 0 : 1};
    tellNews();
    combineOverRanks(unfinished, Op::Max, library.world);
    if (unfinished[0] == 0) {
        tellSummary();
    }
    if (unfinished[0] == 0 && runMode != RunMode::Compare && ownHome.slot == 0) {
        ::unlink(runSettings->fileOf(runSettings->passes, ownHome.node, "tail").c_str());
    }
    endFindings();
    stage = Stage::Closing;
    return call.forward();
}

void forgetHandle(Id id, const Words& words) {
    const auto* handle = pointerTo(words[0]);
    if (id == Id::Type_free) {
        forgetShape(handleAt(handle));
    } else if (id == Id::File_close) {
        forgetContext(Over::File, *static_cast<const Word*>(handle));
    } else {
        forgetContext(id == Id::Win_free ? Over::Window : Over::Comm, handleAt(handle));
    }
}

bool freesHandle(Id id) {
    return id == Id::Type_free || id == Id::File_close || id == Id::Win_free || id == Id::Comm_free ||
           id == Id::Comm_disconnect;
}

int followNewWindow(Call& call) {
    const int status = call.forward();
    noteWindow();
    if (status == 0) {
        contextOf(Over::Window, handleAt(call.pointer(call.spec().made))).dynamic =
            call.id == Id::Win_create_dynamic;
    }
    return status;
}

using Follower = int (*)(Call&);

Follower followerByRole(Id id) {
    using enum mpi::Role;
    switch (specOf(id).role) {
    case Send:
    case PrepareSend:
        return followSend;
    case Receive:
    case PrepareReceive:
        return followReceive;
    case Exchange:
        return followExchange;
    case Probe:
    case TryProbe:
        return followProbe;
    case Wait:
    case Test:
        return followCompletion;
    case mpi::Role::Start:
        return followStart;
    case FreeRequest:
        return followRelease;
    case Cancel:
        return [](Call& call) { return forwardWithStandIns(call, 0, 1); };
    case Collective:
    case PrepareCollective:
        return followCollective;
    case MakeWindow:
        return followNewWindow;
    case Finalize:
        return followFinalize;
    default:
        return nullptr;
    }
}

// Null for a call that is only passed on.
Follower followerOf(Id id) {
    switch (id) {
    case Id::Mrecv:
    case Id::Imrecv:
        return followMatchedReceive;
    case Id::Request_get_status:
    case Id::Win_test:
        return followPeek;
    case Id::Put:
    case Id::Rput:
    case Id::Accumulate:
    case Id::Raccumulate:
    case Id::Get_accumulate:
    case Id::Rget_accumulate:
    case Id::Fetch_and_op:
        return followAccess;
    case Id::Psend_init:
        return [](Call& call) { return noteLimit("Partitioned messages are not compared."), call.forward(); };
    default:
        if (const std::string_view name = nameOf(id);
            name.starts_with("MPI_File_write") || name.starts_with("MPI_File_iwrite")) {
            return name.ends_with("_end") ? nullptr : followWrite;
        }
        return isRecorded(id) ? followerByRole(id) : nullptr;
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): preload::beginChecksSymbol
extern "C" [[gnu::visibility("default")]] void rankdbg_begin_checks(bool hasWorld) {
    const auto settings = runs::Settings::from([](const char* name) { return std::getenv(name); });
    if (settings.mode == RunMode::Off || !findLibrary(hasWorld, "this run is neither saved nor compared")) {
        return;
    }
    lockChecks();
    runSettings = new runs::Settings(settings); // the program's destructors may call MPI
    runMode = settings.mode;
    if (runMode == RunMode::Compare || makeIndex(settings)) {
        course = new runs::Course(settings, {.rank = ownRank,
                                             .ranks = library.worldSize,
                                             .home = ownHome,
                                             .threads = library.threadLevel == library.abi.threadMultiple});
        std::array<std::int64_t, 1> saved = {course->savedRanks()};
        combineOverRanks(saved, Op::Max, library.world);
        sameRankCount = saved[0] == library.worldSize;
        stage = Stage::Running;
    }
    unlockChecks();
}

int handleCall(Call& call) {
    const auto follower = followerOf(call.id);
    if (follower == nullptr) {
        noteInternalCall(call.id, call.words);
        return callWith(call.next, call.words);
    }
    lockChecks();
    // A later program of the same job has no debugger, and is not the one that was saved.
    if (!std::exchange(hasLooked, true)) {
        isTraced() ? tellNews() : course->stopComparing();
    }
    const int status = follower(call);
    unlockChecks();
    return status;
}

void noteInternalCall(Id id, const Words& words) {
    if (freesHandle(id) && words[0] != 0) {
        lockChecks();
        forgetHandle(id, words);
        unlockChecks();
    }
}

} // namespace rankdbg::check
