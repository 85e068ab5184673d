// Reads the records that the preload library keeps in one rank, without stopping it. They are mapped when
// the rank arrives, so they outlive it. The program may have scribbled on them: nothing in them is trusted.
#pragma once

#include "api/mpi_sample.hpp"
#include "wire/queries.hpp"

#include <memory>

namespace rankdbg::agent {

class CallRecords {
public:
    explicit CallRecords(int pid);

    [[nodiscard]] bool present() const { return records_ != nullptr; }
    // The rest only if they are present. Sites are still return addresses. `full` adds the tables.
    mpi::Sample sample(bool full);
    // The kernel's ids of the threads that MPI_Init started.
    [[nodiscard]] std::vector<int> helperThreads() const;
    [[nodiscard]] std::uint64_t version() const;
    [[nodiscard]] mpi::Stage stage() const { return records_->stage; }
    [[nodiscard]] mpi::Cartesian cartesian() const { return records_->cartesian; }
    // Whether nothing has changed since the last sample.
    [[nodiscard]] bool steady() const { return effortVersion_ == version(); }
    // Whether it has only locked, unlocked and flushed windows since the last sample.
    [[nodiscard]] bool onlyWindowCalls() const;
    // What it has done since this was last asked.
    wire::answer::Pulse pulse();

    // The file that holds an address, and the offset there: equal on all ranks, wherever it was loaded.
    std::optional<std::pair<std::string, std::uint64_t>> locate(std::uint64_t address);

private:
    struct Effort {
        long ticks = 0;
        long preemptions = 0;
        bool asleep = false;
    };
    struct Mapping {
        std::uint64_t from;
        std::uint64_t to;
        std::uint64_t offset;
        std::string path;
    };

    static std::optional<Effort> effortOf(const std::string& task);
    [[nodiscard]] int outerId(int thread) const;
    [[nodiscard]] std::uint64_t windowRun() const;
    bool hasTried(const mpi::Sample& sample);
    void readMappings();

    int pid_;
    bool ownPids_;
    std::string process_; // its folder in /proc
    std::shared_ptr<const mpi::Records> records_;
    std::vector<Mapping> mappings_;
    std::optional<std::uint64_t> pulseVersion_;
    std::uint64_t pulseActivity_ = 0;
    std::uint64_t pulseWindowRun_ = 0;
    std::uint64_t sampledWindowRun_ = 0;
    std::optional<std::uint64_t> effortVersion_;
    std::map<int, Effort> firstEfforts_; // of each blocked thread, at the first look at that version
    bool tried_ = false;
};

} // namespace rankdbg::agent
