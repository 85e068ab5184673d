// Reads the records that the preload library keeps in one rank, without stopping it. They are mapped when
// the rank arrives, so they outlive it. The program may have scribbled on them: nothing in them is trusted.
#pragma once

#include "api/mpi_sample.hpp"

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
    // Whether nothing has changed since the last sample.
    [[nodiscard]] bool steady() const { return effortVersion_ == version(); }
    // Whether it is in the same blocking call as when this was last asked, or has only polled since.
    bool stalled();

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
    bool hasTried(const mpi::Sample& sample);
    void readMappings();

    std::string process_; // its folder in /proc
    std::shared_ptr<const mpi::Records> records_;
    std::vector<Mapping> mappings_;
    std::optional<std::uint64_t> pulseVersion_;
    std::uint64_t pulseActivity_ = 0;
    std::optional<std::uint64_t> effortVersion_;
    std::map<int, Effort> firstEfforts_; // of each blocked thread, at the first look at that version
    bool tried_ = false;
};

} // namespace rankdbg::agent
