#include "session/sources/source_finder.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "session/sources/source_reader.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <sys/stat.h>

namespace rankdbg::session {
namespace {

std::optional<std::timespec> writtenAt(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? std::optional(status.st_mtim)
                                                                         : std::nullopt;
}

// With no slash at its end, so "/" becomes "".
std::string tidy(const std::filesystem::path& folder) {
    auto text = folder.lexically_normal().string();
    return text.erase(text.find_last_not_of('/') + 1);
}

std::string absolute(const std::string& folder) {
    std::error_code ignored;
    return tidy(std::filesystem::absolute(folder.empty() ? "." : folder, ignored));
}

} // namespace

SourceFinder::SourceFinder(const Options& options) {
    searchFirst(options.sourceFolders);
    for (const auto& [from, to] : options.sourceMap) {
        substitute(from, to);
    }
}

void SourceFinder::searchFirst(const std::vector<std::string>& folders) {
    if (folders.empty()) {
        folders_.clear();
    }
    std::vector<std::string> first;
    for (const auto& folder : folders) {
        std::erase(folders_, first.emplace_back(absolute(folder)));
    }
    folders_.insert(folders_.begin(), first.begin(), first.end());
}

void SourceFinder::substitute(const std::string& from, const std::string& to) {
    forgetSubstitution(from);
    substitutions_.emplace_back(tidy(from), absolute(to));
}

bool SourceFinder::forgetSubstitution(const std::optional<std::string>& from) {
    return std::erase_if(substitutions_,
                         [&](const auto& rule) { return !from || rule.first == tidy(*from); }) > 0 ||
           !from;
}

std::string SourceFinder::describeRules() const {
    std::vector<std::string> lines;
    lines.reserve(substitutions_.size() + 1);
    for (const auto& [from, to] : substitutions_) {
        lines.push_back(fmt::format("Sources built in {}/ are looked for in {}/", from, to));
    }
    if (!folders_.empty()) {
        lines.push_back("Source directories searched: " + join(folders_, ":"));
    }
    return lines.empty() ? "Sources are looked for only where they were built." : join(lines, "\n");
}

void SourceFinder::beginRun(const std::string& program) {
    program_ = baseName(program);
    builtAt_.clear();
    dropCopies();
    std::timespec_get(&startedAt_, TIME_UTC);
    // An interpreter says nothing about when the user's code was built.
    if (const auto time = writtenAt(program);
        time && !program.starts_with("/usr/bin/") && !program_.starts_with("python")) {
        builtAt_[""] = *time;
    }
}

void SourceFinder::addLibraries(const std::vector<std::string>& paths) {
    for (const auto& path : paths) {
        const std::string name(baseName(path));
        if (const auto time = builtAt_.contains(name) ? std::nullopt : writtenAt(path)) {
            builtAt_[name] = *time;
        }
    }
}

Result<> SourceFinder::addCopy(const std::string& path, std::string_view text) {
    const auto folder = copies_.empty() ? io::makeTemporaryFolder("rankdbg-sources") : copies_;
    if (!folder) {
        return fail(folder.error());
    }
    copies_ = *folder;
    const std::filesystem::path copy = copies_ + tidy('/' + path);
    std::error_code ignored;
    std::filesystem::create_directories(copy.parent_path(), ignored);
    return io::writePrivateFile(copy, text);
}

void SourceFinder::dropCopies() {
    std::error_code ignored;
    std::filesystem::remove_all(std::exchange(copies_, {}), ignored);
}

std::string SourceFinder::find(const std::string& path) const {
    if (!hasRules()) {
        return path;
    }
    const auto built = tidy(path);
    for (const auto& [from, to] : substitutions_) {
        if (built.starts_with(from + '/') && writtenAt(to + built.substr(from.size()))) {
            return to + built.substr(from.size());
        }
    }
    if (!copies_.empty() && writtenAt(copies_ + built)) {
        return copies_ + built;
    }
    if (writtenAt(path)) {
        return path;
    }
    // The longest end of the path first, so that a/util.c is not taken for b/util.c.
    const auto rooted = built.starts_with('/') ? built : '/' + built;
    for (std::size_t at = 0; at != std::string::npos; at = rooted.find('/', at + 1)) {
        for (const auto& folder : folders_) {
            if (auto moved = folder + rooted.substr(at); writtenAt(moved)) {
                return moved;
            }
        }
    }
    return path;
}

bool SourceFinder::changed(const std::string& file) const {
    // A system's header is updated with its package, whatever the program, and a copy has no date of its own.
    if (file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") ||
        (!copies_.empty() && file.starts_with(copies_))) {
        return false;
    }
    const auto writtenAfter = [&](const std::timespec& time) {
        const auto written = writtenAt(file);
        return written && std::pair(written->tv_sec, written->tv_nsec) > std::pair(time.tv_sec, time.tv_nsec);
    };
    // Python compiles a script when it runs it.
    if (file.ends_with(".py")) {
        return writtenAfter(startedAt_);
    }
    const auto library = libraryOf_.find(file);
    const auto built = builtAt_.find(library != libraryOf_.end() ? library->second : "");
    return built != builtAt_.end() && writtenAfter(built->second);
}

Result<SourceText> SourceFinder::read(const std::string& path, int first, int last) const {
    return readSource(find(path), first, last).map([this](SourceText source) {
        source.changed = changed(source.path) ? std::optional(true) : std::nullopt;
        return source;
    });
}

std::string SourceFinder::builtInto(const std::string& file) const {
    const auto library = libraryOf_.find(file);
    return library != libraryOf_.end() ? library->second : program_;
}

void SourceFinder::present(Place& place) {
    if (!place.path) {
        return;
    }
    place.path = find(*place.path);
    if (place.library) {
        libraryOf_[*place.path] = *place.library;
    }
    place.sourceChanged = changed(*place.path) ? std::optional(true) : std::nullopt;
}

void SourceFinder::present(Place& place, std::map<std::string, Place>& known) {
    if (place.path) {
        const auto [entry, isNew] = known.try_emplace(*place.path, place);
        if (isNew) {
            present(entry->second);
        }
        place.path = entry->second.path;
        place.sourceChanged = entry->second.sourceChanged;
    }
}

} // namespace rankdbg::session
