#include "guard/ledger_entry.hpp"

#include "base/text.hpp"
#include "guard/messages.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <sys/stat.h>

namespace rankdbg::launcher {

ProcessIdentity ProcessIdentity::of(int pid) {
    return {.pid = pid, .startTime = io::processStartTime(pid).value_or(0)};
}

bool ProcessIdentity::lives() const {
    return io::processStartTime(pid) == startTime;
}

Machine Machine::current() {
    std::error_code ignored;
    return {.host = io::hostName(),
            .boot = std::string(trim(io::readFile("/proc/sys/kernel/random/boot_id").value_or(""))),
            .pidNamespace = std::filesystem::read_symlink("/proc/self/ns/pid", ignored)};
}

Result<std::string> entryPath(const std::string& tag) {
    if (tag.empty() || !std::ranges::all_of(tag, [](char c) { return isNameChar(c) || c == '-'; })) {
        return fail(fmt::format("The job's tag \"{}\" must be made of letters, digits, - and _.", tag));
    }
    const auto folder = io::stateDirectory("jobs");
    if (!folder) {
        return fail(folder.error());
    }
    return fmt::format("{}/{}.json", *folder, tag);
}

Result<LedgerEntry> readEntry(const std::string& path) {
    const auto text = io::readFile(path);
    if (!text) {
        return fail(text.error());
    }
    auto entry = decodeEntry(*text);
    if (entry && entry->format > LedgerEntry::currentFormat) {
        return fail(
            fmt::format("{} was written by a newer rankdbg. Use that one to clean up its job.", path));
    }
    if (!entry || entry->format != LedgerEntry::currentFormat || baseName(path) != entry->tag + ".json") {
        return fail(fmt::format("{} is damaged. Look for its job in the queue, then remove the file.", path));
    }
    return entry;
}

Result<> writeEntry(const LedgerEntry& entry) {
    const auto path = entryPath(entry.tag);
    return path ? io::writePrivateFile(*path, encodeEntry(entry) + '\n') : fail(path.error());
}

void touchEntry(const LedgerEntry& entry) {
    ::utimensat(AT_FDCWD, entryPath(entry.tag).value_or("").c_str(), nullptr, 0);
}

void removeEntry(const LedgerEntry& entry) {
    std::error_code ignored;
    for (const auto& file : entry.privateFiles) {
        std::filesystem::remove(file, ignored);
    }
    std::filesystem::remove(entryPath(entry.tag).value_or(""), ignored);
}

} // namespace rankdbg::launcher
