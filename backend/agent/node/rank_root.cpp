#include "agent/node/rank_root.hpp"

#include "io/files.hpp"
#include "symbols/program.hpp"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

namespace fs = std::filesystem;

// By the process's own names.
std::set<std::string> loadedFiles(int pid) {
    const auto root = fmt::format("/proc/{}/root", pid);
    std::set<std::string> files;
    for (const auto& mapping : symbols::mappingsOfProcess(pid, root)) {
        if (mapping.path.starts_with(root)) {
            files.insert(mapping.path.substr(root.size()));
        }
    }
    return files;
}

// Not its inode, since each rank may have mounted the same image for itself.
auto sizeAndTimeOf(const std::string& file) {
    std::error_code ignored;
    return std::pair(fs::file_size(file, ignored), fs::last_write_time(file, ignored));
}

} // namespace

bool RankRoot::isNeededBy(int pid) {
    const auto process = fmt::format("/proc/{}", pid);
    std::error_code unreadable; // as for a core, which has no process
    const bool ours = fs::equivalent("/", process + "/root", unreadable) &&
                      fs::equivalent("/proc/self/ns/mnt", process + "/ns/mnt", unreadable);
    return !ours && !unreadable && fs::exists(process + "/root", unreadable);
}

bool RankRoot::serves(int pid) const {
    return std::ranges::all_of(loadedFiles(pid), [&](const std::string& file) {
        return sizeAndTimeOf(real_ + file) == sizeAndTimeOf(fmt::format("/proc/{}/root{}", pid, file));
    });
}

Result<std::unique_ptr<RankRoot>> RankRoot::open(int pid) {
    auto made = std::make_unique<RankRoot>();
    made->root_.reset(::open(fmt::format("/proc/{}/root", pid).c_str(), O_PATH | O_CLOEXEC));
    if (!made->root_) {
        return fail(fmt::format("Cannot open the files of process {}: {}.", pid, std::strerror(errno)));
    }
    made->mounts_.reset(::open(fmt::format("/proc/{}/ns/mnt", pid).c_str(), O_RDONLY | O_CLOEXEC));
    made->real_ = fmt::format("/proc/{}/fd/{}", ::getpid(), made->root_.get());
    const auto folder = io::makeTemporaryFolder("rankdbg-root");
    if (!folder) {
        return fail(folder.error());
    }
    made->folder_ = *folder;
    // The folders in which a link may stand for a library.
    auto files = loadedFiles(pid);
    files.insert({"/lib/.", "/lib64/.", "/usr/lib/.", "/usr/lib64/.", "/etc/alternatives/."});
    std::set<std::string> opened;
    for (const fs::path file : files) {
        for (auto above = file.parent_path(); above.has_relative_path(); above = above.parent_path()) {
            opened.insert(above);
        }
    }
    made->mirror("", opened);
    return made;
}

RankRoot::~RankRoot() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored); // which follows no link
}

// Folders that are `opened` become folders, links are made anew inside, and all else leads to the real thing.
void RankRoot::mirror(const std::string& inner, const std::set<std::string>& opened) const {
    std::error_code error;
    for (fs::directory_iterator entry(real_ + inner + '/', error), end; !error && entry != end;
         entry.increment(error)) {
        const auto name = inner + '/' + entry->path().filename().string();
        std::error_code ignored;
        if (const auto target = fs::read_symlink(entry->path(), ignored); !target.empty()) {
            fs::create_symlink(target.is_absolute() ? folder_ + target.string() : target.string(),
                               folder_ + name, ignored);
        } else if (opened.contains(name) && fs::create_directory(folder_ + name, ignored)) {
            mirror(name, opened);
        } else {
            fs::create_symlink(real_ + name, folder_ + name, ignored);
        }
    }
}

std::string RankRoot::fileOfProgram(const std::string& program) const {
    std::error_code error;
    auto file = folder_ + program;
    if (!program.starts_with('/') || fs::equivalent(program, file, error)) {
        return program;
    }
    // GDB resolves a program's links by their text, which through /proc gives the host's file of that name.
    if (!fs::exists(program, error)) {
        return file;
    }
    const auto copy = fs::path(folder_) / fmt::format(".program-{:x}", std::hash<std::string>()(program));
    fs::create_directory(copy, error);
    fs::copy_file(file, copy / fs::path(program).filename(), fs::copy_options::skip_existing, error);
    return copy / fs::path(program).filename();
}

} // namespace rankdbg::agent
