#include "checks/sites.hpp"

#include "checks/lasting.hpp"
#include "preload/handle_map.hpp"
#include "rank_abi/mpi_libraries.hpp"
#include "rank_abi/mpi_records.hpp"

#include <atomic>
#include <link.h>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace rankdbg::check {
namespace {

constexpr unsigned offsetBits = 36;

struct LoadedFile {
    Word base = 0;
    const char* path = nullptr;
    SiteKey key = 0; // of its base
};

struct SiteTable {
    std::mutex mutex;
    std::unordered_map<Word, Site> byAddress;
    std::unordered_set<SiteKey> profilers;
};
Lasting<SiteTable> siteTable;
std::array<std::atomic<Site*>, 1024> recentSites{};

// The sizes of the segments tell two programs apart, which the loader lists without a name.
SiteKey keyOfFile(const dl_phdr_info& file) {
    const std::string_view path = file.dlpi_name;
    std::uint64_t hash = std::hash<std::string_view>()(path.substr(path.rfind('/') + 1));
    for (int index = 0; index < file.dlpi_phnum; ++index) {
        hash = mpi::mix(hash, file.dlpi_phdr[index].p_memsz);
    }
    return (hash | 1U) << offsetBits;
}

template <class Fits>
LoadedFile findFile(Fits fits) {
    std::pair<Fits&, LoadedFile> search{fits, {}};
    ::dl_iterate_phdr(
        [](dl_phdr_info* file, std::size_t, void* data) {
            auto& [test, found] = *static_cast<decltype(search)*>(data);
            if (test(*file)) {
                found = {file->dlpi_addr, file->dlpi_name, keyOfFile(*file)};
            }
            return found.path != nullptr ? 1 : 0;
        },
        &search);
    return search.second;
}

LoadedFile fileAt(Word address) {
    return findFile([address](const dl_phdr_info& file) {
        return std::any_of(file.dlpi_phdr, file.dlpi_phdr + file.dlpi_phnum, [&](const auto& segment) {
            return segment.p_type == PT_LOAD && address - file.dlpi_addr - segment.p_vaddr < segment.p_memsz;
        });
    });
}

bool belongsToMpiOrUs(const LoadedFile& file) {
    const std::string_view path = file.path != nullptr ? file.path : "";
    const auto name = path.substr(path.rfind('/') + 1);
    return file.path != nullptr && (mpi::isMpiLibrary(file.path) || name.starts_with("mca_") ||
                                    name.starts_with("libmca_") || name.starts_with("librankdbg-"));
}

} // namespace

Site& siteAt(Word address) {
    auto& recent = recentSites[preload::scatter(address) % recentSites.size()];
    if (Site* site = recent.load(std::memory_order_acquire); site != nullptr && site->address == address) {
        return *site;
    }
    std::unique_lock lock(siteTable->mutex);
    auto known = siteTable->byAddress.find(address);
    if (known == siteTable->byAddress.end()) {
        lock.unlock(); // the loader has a lock of its own, under which constructors may call MPI
        const auto file = fileAt(address);
        lock.lock();
        const Site site{.address = address,
                        .key = file.path != nullptr ? file.key + (address - file.base) : 0,
                        .internal = belongsToMpiOrUs(file) || siteTable->profilers.contains(file.key)};
        known = siteTable->byAddress.try_emplace(address, site).first;
    }
    recent.store(&known->second, std::memory_order_release);
    return known->second;
}

std::optional<std::string_view> libraryAt(Word address) {
    const char* path = fileAt(address).path;
    return path != nullptr
               ? std::optional(std::string_view(path).substr(std::string_view(path).rfind('/') + 1))
               : std::nullopt;
}

Word addressOf(SiteKey key) {
    const auto fileKey = key >> offsetBits << offsetBits;
    const auto file = findFile([fileKey](const dl_phdr_info& one) { return keyOfFile(one) == fileKey; });
    return file.path != nullptr ? file.base + (key - fileKey) : 0;
}

bool treatAsInternal(const void* function) {
    const auto file = fileAt(reinterpret_cast<Word>(function));
    if (file.path == nullptr || belongsToMpiOrUs(file)) {
        return false;
    }
    const std::scoped_lock lock(siteTable->mutex);
    siteTable->profilers.insert(file.key);
    return true;
}

} // namespace rankdbg::check
