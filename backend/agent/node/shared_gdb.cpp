#include "agent/node/shared_gdb.hpp"

#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

std::optional<std::string> logFile(const wire::Contact& contact, int number) {
    if (!contact.logDirectory) {
        return std::nullopt;
    }
    return fmt::format("{}/gdb-{}-{}.log", *contact.logDirectory, io::hostName(), number);
}

// A process loses the link to its program together with its memory.
bool isEnding(DebuggedRank& rank) {
    std::error_code error;
    return !rank.threads().closed() && !rank.core() &&
           std::filesystem::read_symlink(fmt::format("/proc/{}/exe", rank.pid()), error).empty() &&
           error != std::errc::permission_denied;
}

} // namespace

SharedGdb::SharedGdb(io::Loop& loop, const wire::Contact& contact, int number, ChangeReporter& reporter)
    : loop_(loop), reporter_(reporter), contact_(contact),
      gdb_(loop, contact.gdb, logFile(contact, number), *this), breakpoints_(gdb_),
      callbacks_(gdb_, breakpoints_) {
    gdb_.giveUpIfSuspended(8 * wire::heartbeatInterval(contact.graceSeconds));
    breakpoints_.beforeInsert = [this] { return catchUpOnLibraries(); };
    breakpoints_.beforeChange = [this] {
        for (const auto& [inferior, rank] : ranks_) {
            rank->patches().breakpointsChange();
        }
    };
    gdb_.breakpoints.awaitEndingProcess = [this] { return awaitEndingProcess(); };
}

Task<Result<mi::InferiorId>> SharedGdb::reserve(const std::string& program) {
    ++reserved_;
    return gdb_.processes.addInferior(program);
}

DebuggedRank& SharedGdb::add(const Identity& identity, mi::InferiorId inferior) {
    SharedProgramState& shared = programs_[{identity.program, identity.ownLibraries}];
    const DebuggedRank::Services services{loop_,      gdb_,      gate_,  breakpoints_,
                                          callbacks_, reporter_, shared, contact_};
    auto& rank = ranks_[inferior] = std::make_unique<DebuggedRank>(services, identity, inferior);
    breakpoints_.addRank(inferior, {identity.rank, &rank->program()});
    if (identity.beforeMain && !std::exchange(stopsAtMain_, true)) {
        const auto everyRank = RankSet::firstN(identity.size);
        breakpoints_.set(MainEntry::C, {.location = "main", .ranks = everyRank});
        breakpoints_.set(MainEntry::Fortran, {.location = "MAIN__", .ranks = everyRank});
    }
    rank->threads().anyProcessIsEnding = [this] { return anyProcessIsEnding(); };
    return *rank;
}

bool SharedGdb::anyProcessIsEnding() const {
    return std::ranges::any_of(ranks_, [](const auto& entry) { return isEnding(*entry.second); });
}

Task<bool> SharedGdb::awaitEndingProcess() {
    if (!anyProcessIsEnding()) {
        co_return false;
    }
    co_await awaitingEnd_.emplace_back().task();
    co_return true;
}

void SharedGdb::announceEnd() {
    for (const auto& waiter : std::exchange(awaitingEnd_, {})) {
        waiter.resolve();
    }
}

Task<> SharedGdb::catchUpOnLibraries() {
    for (const auto& [inferior, rank] : ranks_) {
        if (!rank->threads().closed()) {
            co_await rank->catchUpOnLibraries();
        }
    }
}

DebuggedRank* SharedGdb::find(mi::InferiorId inferior) {
    const auto found = ranks_.find(inferior);
    return found == ranks_.end() || found->second->threads().closed() ? nullptr : found->second.get();
}

void SharedGdb::threadStarted(mi::InferiorId inferior, mi::ThreadId thread) {
    if (auto* rank = find(inferior)) {
        owners_[thread] = rank;
        gate_.threadStarted(thread);
        rank->threads().started(thread);
    }
}

void SharedGdb::threadEnded(mi::ThreadId thread) {
    if (const auto owner = owners_.extract(thread)) {
        owner.mapped()->threads().ended(thread);
    }
    gate_.threadHaltedOrEnded(thread);
}

void SharedGdb::threadResumed(mi::ThreadId thread) {
    if (const auto owner = owners_.find(thread); owner != owners_.end()) {
        owner->second->runner().threadResumed(thread);
    }
}

void SharedGdb::threadHalted(const mi::Halt& halt) {
    gate_.threadHaltedOrEnded(halt.thread); // first, since the rank may move the thread again at once
    if (const auto owner = owners_.find(halt.thread); owner != owners_.end()) {
        owner->second->halted(halt);
    }
}

void SharedGdb::processEnded(mi::InferiorId inferior, const Exit& exit) {
    if (auto* rank = find(inferior)) {
        rank->exited(exit);
    }
    announceEnd();
}

void SharedGdb::libraryLoaded(mi::InferiorId inferior, const mi::Library& library) {
    if (auto* rank = find(inferior)) {
        rank->libraries().add(library);
        rank->program().forget();
    }
}

void SharedGdb::libraryUnloaded(mi::InferiorId inferior, const std::string& path) {
    if (auto* rank = find(inferior)) {
        rank->libraryUnloaded(path);
    }
}

void SharedGdb::gdbEnded(const std::string& reason) {
    for (const auto& [inferior, rank] : ranks_) {
        rank->lost(fmt::format("On {}, {}", io::hostName(), reason));
    }
    announceEnd();
    gate_.gdbEnded();
    ended_.resolve();
}

} // namespace rankdbg::agent
