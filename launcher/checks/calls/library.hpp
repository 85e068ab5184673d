// The loaded MPI, as the checks call it: past every wrapper and profiler.
#pragma once

#include "checks/calls/constants.hpp"
#include "checks/function_name.hpp"
#include "checks/sites.hpp"
#include "preload/mpi_library.hpp"

#include <vector>

namespace rankdbg::check {

struct Library {
    preload::Abi abi;
    Constants constants;
    Word handleMask;
    Word world;
    Word self;
    Word requestNull;
    Word byte;
    Word packed;
    std::array<Word, 14> ops;
    Word twin; // of MPI_COMM_WORLD, on which the ranks compare notes. It keeps the default error handler.
    int worldSize;
    int tagBound;
    int threadLevel;
};
inline Library library{};

// Fills it in after MPI_Init. If it cannot, it prints `otherwise` and the reason.
bool findLibrary(bool hasWorld, const char* otherwise);
// The ranks that a neighbourhood collective receives from and sends to. Nothing without a topology.
std::optional<std::pair<std::vector<int>, std::vector<int>>> neighborsOf(Word comm, int rank);

// Handles go in as words, and come out into words that start as 0.
template <FunctionName Name, class... Arguments>
int real(Arguments... arguments) {
    static void* function = nullptr;
    if (function == nullptr) {
        function = preload::definitionFor(Name.text.data(), nullptr);
    }
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

// Room for an MPI_Status of any family.
using Status = std::array<std::uint64_t, 4>;

inline Word handleAt(const void* handles, std::int64_t index = 0) {
    return library.abi.handleSize == sizeof(int) ? static_cast<const std::uint32_t*>(handles)[index]
                                                 : static_cast<const Word*>(handles)[index];
}

inline void setHandleAt(void* handles, std::int64_t index, Word handle) {
    if (library.abi.handleSize == sizeof(int)) {
        static_cast<std::uint32_t*>(handles)[index] = static_cast<std::uint32_t>(handle);
    } else {
        static_cast<Word*>(handles)[index] = handle;
    }
}

// For a request of our own, which this frees when it is done.
inline bool isDone(Word& request) {
    int done = 0;
    real<"PMPI_Test">(&request, &done, library.abi.statusIgnore);
    return done != 0;
}

} // namespace rankdbg::check
