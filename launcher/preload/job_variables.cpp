#include "preload/job_variables.hpp"

#include "rank_abi/check_records.hpp"
#include "rank_abi/handshake.hpp"

#include <cstdio>
#include <dirent.h>

namespace rankdbg::preload {
namespace {

using Path = std::array<char, 300>;

// LD_PRELOAD may name other libraries too, which the wrapper meant to drop.
void preloadOursAgain(char* list) {
    if (char* rest = std::strpbrk(list, ": ")) { // each goes to the front, so the last must come first
        *rest = '\0';
        preloadOursAgain(rest + 1);
    }
    const char* theirs = std::getenv("LD_PRELOAD");
    if (char* both = nullptr; std::strstr(list, "librankdbg-") != nullptr &&
                              ::asprintf(&both, "%s:%s", list, theirs != nullptr ? theirs : "") > 0) {
        ::setenv("LD_PRELOAD", both, 1);
        std::free(both);
    }
}

bool takeVariablesFrom(const char* path) {
    FILE* file = std::fopen(path, "re");
    if (file == nullptr) {
        return false;
    }
    char* entry = nullptr;
    for (std::size_t room = 0; ::getdelim(&entry, &room, '\0', file) > 0;) {
        char* value = std::strchr(entry, '=');
        if (value == nullptr) {
            continue;
        }
        *value++ = '\0';
        if (std::strncmp(entry, "RANKDBG_", std::strlen("RANKDBG_")) == 0) {
            ::setenv(entry, value, 1);
        } else if (std::strcmp(entry, "LD_PRELOAD") == 0) {
            preloadOursAgain(value);
        }
    }
    std::free(entry);
    (void)std::fclose(file);
    return std::getenv(handshake::socketVariable) != nullptr;
}

bool takeFromOpenFile() {
    DIR* folder = ::opendir("/proc/self/fd");
    bool found = false;
    for (const dirent* entry = nullptr;
         folder != nullptr && !found && (entry = ::readdir(folder)) != nullptr;) {
        Path path{};
        Path target{};
        (void)std::snprintf(path.data(), path.size(), "/proc/self/fd/%s", entry->d_name);
        if (::readlink(path.data(), target.data(), target.size() - 1) > 0 &&
            std::strstr(target.data(), "/memfd:") == target.data() &&
            std::strstr(target.data(), variablesFileName) != nullptr) {
            found = takeVariablesFrom(path.data());
            ::close(static_cast<int>(std::strtol(entry->d_name, nullptr, 10)));
        }
    }
    if (folder != nullptr) {
        ::closedir(folder);
    }
    return found;
}

long parentOf(long pid) {
    Path text{};
    (void)std::snprintf(text.data(), text.size(), "/proc/%ld/stat", pid);
    const int file = ::open(text.data(), O_RDONLY | O_CLOEXEC);
    text = {};
    const bool read = ::read(file, text.data(), text.size() - 1) > 0;
    ::close(file);
    const char* afterName = read ? std::strrchr(text.data(), ')') : nullptr; // ") S 123"
    return afterName != nullptr ? std::strtol(afterName + 3, nullptr, 10) : 0;
}

} // namespace

bool recoverChecks() {
    const char* wanted = std::getenv(check::librariesVariable);
    const char* present = std::getenv("LD_PRELOAD");
    if (wanted == nullptr || (present != nullptr && std::strstr(present, check::libraryPrefix) != nullptr)) {
        return false;
    }
    char* list = ::strdup(wanted);
    preloadOursAgain(list);
    std::free(list);
    return true;
}

bool recoverVariables() {
    if (takeFromOpenFile()) {
        return true;
    }
    for (long pid = ::getppid(); pid > 1; pid = parentOf(pid)) {
        Path path{};
        (void)std::snprintf(path.data(), path.size(), "/proc/%ld/environ", pid);
        if (takeVariablesFrom(path.data())) {
            return true;
        }
    }
    return false;
}

} // namespace rankdbg::preload
