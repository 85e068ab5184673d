#include "io/files.hpp"

#include "base/text.hpp"
#include "io/streams.hpp"

#include <array>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace rankdbg::io {

namespace fs = std::filesystem;

namespace {

Result<std::string> writableFolder(const fs::path& path) {
    std::error_code error;
    const auto folder = fs::absolute(path, error);
    if (fs::create_directories(folder, error)) {
        fs::permissions(folder, fs::perms::owner_all, error);
    }
    if (!error && ::access(folder.c_str(), W_OK) != 0) {
        error.assign(errno, std::generic_category());
    }
    if (error) {
        return fail(fmt::format(
            "Cannot make or write the folder {}: {}. Set RANKDBG_STATE_DIR to a folder that you can "
            "write and that the compute nodes can read.",
            folder.string(), error.message()));
    }
    return folder.string();
}

} // namespace

Result<std::string> readFile(const std::string& path, std::size_t limit) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string bytes;
    std::array<char, 16384> buffer{};
    while (file) {
        const auto count = ::read(file.get(), buffer.data(), buffer.size());
        if (count == 0) {
            return bytes;
        }
        if (count < 0) {
            break;
        }
        bytes.append(buffer.data(), static_cast<std::size_t>(count));
        if (bytes.size() > limit) {
            return fail(fmt::format("Cannot read {}: it is larger than {} MB.", path, limit >> 20U));
        }
    }
    return fail(fmt::format("Cannot read {}: {}.", path, std::strerror(errno)));
}

Result<> writePrivateFile(const std::string& path, std::string_view bytes) {
    std::string draft = path + ".XXXXXX";
    const Fd file(::mkostemp(draft.data(), O_CLOEXEC));
    // Other hosts read these files, so the bytes must reach the file server before the name does.
    if (file && writeAll(file.get(), bytes) && ::fdatasync(file.get()) == 0 &&
        ::rename(draft.c_str(), path.c_str()) == 0) {
        return {};
    }
    auto message = fmt::format("Cannot write {}: {}.", path, std::strerror(errno));
    if (file) {
        ::unlink(draft.c_str());
    }
    return fail(std::move(message));
}

std::optional<std::string> environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> findProgram(const std::string& name) {
    const auto path = environmentVariable("PATH").value_or("/usr/bin:/bin");
    const bool isPath = name.find('/') != std::string::npos;
    for (const auto folder : isPath ? std::vector<std::string_view>{""} : split(path, ':')) {
        std::error_code ignored;
        const auto candidate = fs::absolute(fs::path(folder) / name, ignored);
        if (fs::is_regular_file(candidate, ignored) && ::access(candidate.c_str(), X_OK) == 0) {
            return candidate.string();
        }
    }
    return std::nullopt;
}

std::string installedFile(std::string_view relativePath) {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relativePath;
}

Result<std::string> stateDirectory(std::string_view name, bool otherHosts) {
    if (const auto chosen = environmentVariable("RANKDBG_STATE_DIR")) {
        return writableFolder(fs::path(*chosen) / name);
    }
    const passwd* user = ::getpwuid(::getuid());
    const auto home = environmentVariable("HOME").value_or(user != nullptr ? user->pw_dir : "/");
    auto usual = writableFolder(
        fs::path(environmentVariable("XDG_STATE_HOME").value_or(home + "/.local/state")) / "rankdbg" / name);
    if (usual) {
        return usual;
    }
    for (const auto& place : {environmentVariable("SCRATCH").value_or(""), std::string(otherHosts ? "." : ""),
                              std::string("/tmp")}) {
        // Others can write in these places, and may have made the folder first.
        const auto root = fmt::format("{}/.rankdbg-{}", place, ::geteuid());
        struct stat facts {};
        if (!place.empty() && (::mkdir(root.c_str(), S_IRWXU) == 0 || errno == EEXIST) &&
            ::lstat(root.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == ::geteuid() &&
            (facts.st_mode & (S_IRWXG | S_IRWXO)) == 0) {
            return writableFolder(fs::path(root) / name);
        }
    }
    return usual;
}

Result<std::string> makeTemporaryFolder(std::string_view name) {
    auto folder = fmt::format("{}/{}-XXXXXX", environmentVariable("TMPDIR").value_or("/tmp"), name);
    if (::mkdtemp(folder.data()) == nullptr) {
        return fail(fmt::format("Cannot make the folder {}: {}. Set TMPDIR to a folder that you can write.",
                                folder, std::strerror(errno)));
    }
    return folder;
}

std::string hostName() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

void allowManyFiles() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

} // namespace rankdbg::io
