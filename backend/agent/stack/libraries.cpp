#include "agent/stack/libraries.hpp"

#include "base/text.hpp"
#include "rank_abi/check_records.hpp"
#include "rank_abi/mpi_libraries.hpp"

namespace rankdbg::agent {

void Libraries::add(const mi::Library& library) {
    // After an exec the old libraries are gone without notice.
    std::erase_if(byStart_, [&](const auto& entry) {
        return entry.second.from < library.to && library.from < entry.second.to;
    });
    byStart_[library.from] = library;
    unread_[library.path] = loaded_++;
}

void Libraries::remove(const std::string& path) {
    std::erase_if(byStart_, [&](const auto& entry) { return entry.second.path == path; });
    unread_.erase(path);
}

const mi::Library* Libraries::find(mi::Address address) const {
    const auto after = byStart_.upper_bound(address);
    const auto* library = after != byStart_.begin() ? &std::prev(after)->second : nullptr;
    return library != nullptr && address < library->to ? library : nullptr;
}

std::optional<std::string> Libraries::at(mi::Address address) const {
    const auto* library = find(address);
    return library != nullptr ? std::optional<std::string>(baseName(library->path)) : std::nullopt;
}

std::vector<std::string> Libraries::paths() const {
    std::vector<std::string> all;
    all.reserve(byStart_.size());
    for (const auto& [start, library] : byStart_) {
        all.push_back(library.path);
    }
    return all;
}

std::vector<std::string> Libraries::unread(std::optional<int> count) const {
    std::vector<std::string> paths;
    for (const auto& [path, order] : unread_) {
        if (order < count.value_or(loaded_)) {
            paths.push_back(path);
        }
    }
    return paths;
}

std::vector<std::string> Libraries::unreadAt(mi::Address address) const {
    const auto* library = find(address);
    return library != nullptr && unread_.contains(library->path) ? std::vector{library->path}
                                                                 : std::vector<std::string>();
}

void Libraries::markRead(const std::vector<std::string>& paths) {
    for (const auto& path : paths) {
        unread_.erase(path);
    }
}

bool Libraries::isWrapper(mi::Address address) const {
    return at(address).value_or("").starts_with(ourLibrary);
}

bool Libraries::hasChecks() const {
    return std::ranges::any_of(byStart_, [](const auto& entry) {
        return baseName(entry.second.path).starts_with(check::libraryPrefix);
    });
}

bool isRunTime(std::string_view library) {
    return mpi::isPartOfMpi(library) || mpi::isSystemLibrary(library) || mpi::isNetwork(library) ||
           library.starts_with(ourLibrary);
}

bool isLibraryHeader(std::string_view path) {
    return path.starts_with("/usr/include/") ||
           std::ranges::any_of(
               std::array{"/include/c++/", "/include/boost/", "/libsanitizer/"},
               [&](std::string_view part) { return path.find(part) != std::string_view::npos; });
}

} // namespace rankdbg::agent
