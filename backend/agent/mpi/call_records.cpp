#include "agent/mpi/call_records.hpp"

#include "base/text.hpp"
#include "io/fd.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"

#include <fcntl.h>
#include <filesystem>
#include <span>
#include <sys/mman.h>
#include <sys/stat.h>

namespace rankdbg::agent {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entriesOf(const std::string& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
         at.increment(error)) {
        entries.push_back(at->path());
    }
    return entries;
}

std::shared_ptr<const mpi::Records> mapRecords(const std::string& process) {
    for (const auto& path : entriesOf(process + "/fd")) {
        std::error_code error;
        if (!fs::read_symlink(path, error).string().starts_with(std::string("/memfd:") + mpi::recordsName)) {
            continue;
        }
        const io::Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
        struct stat status {};
        if (::fstat(fd.get(), &status) != 0 || status.st_size != sizeof(mpi::Records)) {
            continue;
        }
        if (void* memory = ::mmap(nullptr, sizeof(mpi::Records), PROT_READ, MAP_SHARED, fd.get(), 0);
            memory != MAP_FAILED) {
            return {static_cast<mpi::Records*>(memory),
                    [](mpi::Records* mapped) { ::munmap(mapped, sizeof *mapped); }};
        }
    }
    return nullptr;
}

template <class T, int Capacity>
std::span<const T> usedRows(const mpi::Table<T, Capacity>& table) {
    return {table.rows.data(), static_cast<std::size_t>(
                                   std::clamp(__atomic_load_n(&table.used, __ATOMIC_RELAXED), 0, Capacity))};
}

void copyTables(const mpi::Records& records, mpi::Sample& sample) {
    std::ranges::copy_if(usedRows(records.operations), std::back_inserter(sample.operations),
                         [](const mpi::Operation& one) {
                             return one.active || (one.persistent && one.kind == mpi::Kind::Collective);
                         });
    std::ranges::copy(usedRows(records.channels), std::back_inserter(sample.channels));
    const auto runs = usedRows(records.runs);
    const auto runsOf = [&](mpi::RunSpan span) {
        const auto first = std::min(static_cast<std::size_t>(span.first), runs.size());
        const auto part =
            runs.subspan(first, std::min(static_cast<std::size_t>(span.count), runs.size() - first));
        return std::vector(part.begin(), part.end());
    };
    const auto made = [](const mpi::Collective& entry) { return entry.number != 0; };
    for (const auto& comm : usedRows(records.comms)) {
        auto& copy =
            sample.comms.emplace_back(mpi::CommSample{comm.header, runsOf(comm.local), runsOf(comm.remote)});
        std::ranges::copy_if(comm.latest, std::back_inserter(copy.latest), made);
        std::ranges::copy_if(comm.firsts, std::back_inserter(copy.firsts), made);
    }
    const auto calls = records.calls;
    for (auto age = std::min<std::uint64_t>(calls, records.recent.size()); age > 0; --age) {
        sample.recent.push_back(records.recent[(calls - age) % records.recent.size()]);
    }
}

int worldRank(const mpi::CommSample& comm, int peer) {
    for (const auto& run : comm.remote.empty() ? comm.local : comm.remote) {
        if (peer >= 0 && peer < run.count) {
            return static_cast<int>(run.first + long{run.stride} * peer);
        }
        peer -= peer >= 0 ? std::max(run.count, 0) : 0;
    }
    return peer == mpi::any ? peer : mpi::nobody;
}

// Turns peers into world ranks, and makes every index safe to follow.
void translate(mpi::Sample& sample) {
    const auto checkId = [&](mpi::CallId& id) {
        sample.whole = sample.whole && mpi::isKnown(id);
        id = mpi::isKnown(id) ? id : mpi::CallId::Mrecv;
    };
    const auto fix = [&](mpi::Call& call) {
        checkId(call.id);
        if (const auto comm = static_cast<std::size_t>(call.comm); comm < sample.comms.size()) {
            call.peer = worldRank(sample.comms[comm], call.peer);
        } else {
            call.comm = mpi::unknownComm;
            call.peer = mpi::nobody;
        }
    };
    std::ranges::for_each(sample.threads, fix, &mpi::Thread::call);
    std::ranges::for_each(sample.operations, fix, &mpi::Operation::call);
    std::ranges::for_each(sample.channels, fix, &mpi::Channel::call);
    std::ranges::for_each(sample.recent, fix);
    for (auto& comm : sample.comms) {
        checkId(comm.header.origin.id);
        checkId(comm.header.clash[0].id);
        checkId(comm.header.clash[1].id);
        for (auto* entries : {&comm.latest, &comm.firsts}) {
            for (auto& entry : *entries) {
                checkId(entry.id);
                entry.root = worldRank(comm, entry.root);
            }
        }
    }
}

long numberAfter(std::string_view text, std::string_view label) {
    const auto at = text.find(label);
    return at == std::string_view::npos ? 0 : std::strtol(text.substr(at + label.size()).data(), nullptr, 10);
}

} // namespace

CallRecords::CallRecords(int pid)
    : pid_(pid), ownPids_(io::hasOwnPids(pid)), process_("/proc/" + std::to_string(pid)),
      records_(mapRecords(process_)) {
    if (records_) {
        readMappings(); // now, in case it has exited by the time that they are needed
    }
}

mpi::Sample CallRecords::sample(bool full) {
    const mpi::Records& records = *records_;
    // Before the copy: a thread that acts and ends in between has then changed the version.
    const auto tasks = full && records.concurrent ? entriesOf(process_ + "/task") : std::vector<fs::path>();
    mpi::Sample sample;
    sample.whole = false;
    for (int attempt = 0; attempt < 8 && !sample.whole; ++attempt) {
        sample = {};
        sample.version = __atomic_load_n(&records.version, __ATOMIC_ACQUIRE);
        sample.stage = records.stage;
        sample.gap = records.gap;
        std::ranges::copy(usedRows(records.threads), std::back_inserter(sample.threads));
        if (full) {
            copyTables(records, sample);
        }
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        sample.whole =
            sample.version % 2 == 0 && sample.version == __atomic_load_n(&records.version, __ATOMIC_RELAXED);
    }
    translate(sample);
    sample.windowRun = sampledWindowRun_ = windowRun();
    for (auto& thread : sample.threads) {
        sample.activity += thread.serial;
        thread.tid = outerId(thread.tid);
    }
    const auto helpers = tasks.empty() ? std::vector<int>() : helperThreads();
    sample.otherThreads =
        records.concurrent && (tasks.empty() || std::ranges::any_of(tasks, [&](const fs::path& task) {
                                   const int tid = parseInt(task.filename().string()).value_or(0);
                                   return std::ranges::find(helpers, tid) == helpers.end() &&
                                          std::ranges::none_of(sample.threads, [tid](const auto& thread) {
                                              return thread.tid == tid && thread.blocked();
                                          });
                               }));
    sample.tried = hasTried(sample);
    return sample;
}

std::vector<int> CallRecords::helperThreads() const {
    std::vector<int> helpers;
    for (const int thread : usedRows(records_->helpers)) {
        helpers.push_back(outerId(thread));
    }
    return helpers;
}

int CallRecords::outerId(int thread) const {
    return ownPids_ ? io::outerThreadId(pid_, thread) : thread;
}

std::uint64_t CallRecords::version() const {
    return __atomic_load_n(&records_->version, __ATOMIC_ACQUIRE);
}

std::uint64_t CallRecords::windowRun() const {
    // The version is read first, so a run that goes on meanwhile only ends later.
    const auto now = version();
    return now <= __atomic_load_n(&records_->windowCallsTo, __ATOMIC_ACQUIRE) + 1
               ? __atomic_load_n(&records_->windowCallsFrom, __ATOMIC_RELAXED)
               : 0;
}

bool CallRecords::onlyWindowCalls() const {
    return !steady() && sampledWindowRun_ != 0 && sampledWindowRun_ == windowRun();
}

wire::answer::Pulse CallRecords::pulse() {
    const auto now = sample(false);
    const bool polled = std::exchange(pulseActivity_, now.activity) != now.activity;
    const bool quiet = std::exchange(pulseVersion_, now.version) == now.version;
    const bool sameRun = std::exchange(pulseWindowRun_, now.windowRun) == now.windowRun && now.windowRun != 0;
    return {.stalled = quiet ? polled || std::ranges::any_of(now.threads, &mpi::Thread::blocked) : sameRun,
            .quiet = quiet};
}

std::optional<CallRecords::Effort> CallRecords::effortOf(const std::string& task) {
    const auto fields = io::statFieldsIn(task);
    constexpr std::size_t userTime = 11; // the system time follows
    if (fields.size() <= userTime + 1) {
        return std::nullopt;
    }
    return Effort{numberAfter(fields[userTime], "") + numberAfter(fields[userTime + 1], ""),
                  numberAfter(io::readFile(task + "/status").value_or(""), "nonvoluntary_ctxt_switches:"),
                  fields[0] == "S"};
}

// A waiting library spins, yields or sleeps. A rank that merely lacks a processor does none of these.
bool CallRecords::hasTried(const mpi::Sample& sample) {
    if (std::exchange(effortVersion_, sample.version) != sample.version || !sample.whole) {
        firstEfforts_.clear();
        tried_ = false;
    }
    if (tried_ || !sample.whole) {
        return tried_;
    }
    bool all = std::ranges::any_of(sample.threads, &mpi::Thread::blocked);
    for (const auto& thread : sample.threads) {
        if (!thread.blocked()) {
            continue;
        }
        const auto now = effortOf(process_ + "/task/" + std::to_string(thread.tid));
        const auto [first, isNew] = firstEfforts_.try_emplace(thread.tid, now.value_or(Effort()));
        all = all && now && !isNew &&
              (now->ticks - first->second.ticks >= 3 || now->preemptions - first->second.preemptions >= 30 ||
               (now->asleep && first->second.asleep));
        first->second.asleep = now && now->asleep;
    }
    return tried_ = all;
}

void CallRecords::readMappings() {
    const auto text = io::readFile(process_ + "/maps").value_or("");
    std::vector<Mapping> mappings;
    for (const auto line : split(text, '\n')) {
        const auto fields = split(line, ' '); // FROM-TO PERMISSIONS OFFSET DEVICE INODE PATH
        if (const auto path = line.find('/'); path != std::string_view::npos && fields.size() > 5 &&
                                              fields[1].find('x') != std::string_view::npos) {
            const auto hex = [](std::string_view digits) {
                return std::strtoull(digits.data(), nullptr, 16);
            };
            mappings.push_back({hex(line), hex(line.substr(line.find('-') + 1)), hex(fields[2]),
                                std::string(line.substr(path))});
        }
    }
    if (!mappings.empty()) {
        mappings_ = std::move(mappings);
    }
}

std::optional<std::pair<std::string, std::uint64_t>> CallRecords::locate(std::uint64_t address) {
    const auto holds = [address](const Mapping& mapping) {
        return mapping.from <= address && address < mapping.to;
    };
    if (std::ranges::none_of(mappings_, holds)) {
        readMappings();
    }
    const auto found = std::ranges::find_if(mappings_, holds);
    if (found == mappings_.end()) {
        return std::nullopt;
    }
    return std::pair(found->path, address - found->from + found->offset);
}

} // namespace rankdbg::agent
