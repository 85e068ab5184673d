#include "session/sources/source_finder.hpp"

#include "base/system_paths.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "session/sources/source_reader.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::session {
namespace {

std::string absolute(const std::string& folder) {
    std::error_code ignored;
    return tidyPath(std::filesystem::absolute(folder.empty() ? "." : folder, ignored));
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
        rules_.folders.clear();
    }
    std::vector<std::string> first;
    for (const auto& folder : folders) {
        std::erase(rules_.folders, first.emplace_back(absolute(folder)));
    }
    rules_.folders.insert(rules_.folders.begin(), first.begin(), first.end());
}

void SourceFinder::substitute(const std::string& from, const std::string& to) {
    forgetSubstitution(from);
    rules_.substitutions.emplace_back(tidyPath(from), absolute(to));
}

void SourceFinder::addFallback(const std::string& from, const std::string& to) {
    rules_.fallbacks.emplace(rules_.fallbacks.begin(), tidyPath(from), absolute(to));
}

bool SourceFinder::forgetSubstitution(const std::optional<std::string>& from) {
    return std::erase_if(rules_.substitutions,
                         [&](const auto& rule) { return !from || rule.first == tidyPath(*from); }) > 0 ||
           !from;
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
    const auto folder = rules_.copies.empty() ? io::makeTemporaryFolder("rankdbg-sources") : rules_.copies;
    if (!folder) {
        return fail(folder.error());
    }
    rules_.copies = *folder;
    const std::filesystem::path copy = rules_.copies + tidyPath('/' + path);
    std::error_code ignored;
    std::filesystem::create_directories(copy.parent_path(), ignored);
    return io::writePrivateFile(copy, text);
}

void SourceFinder::dropCopies() {
    std::error_code ignored;
    std::filesystem::remove_all(std::exchange(rules_.copies, {}), ignored);
}

bool SourceFinder::changed(const std::string& file) const {
    // A system's header is updated with its package, whatever the program, and a copy has no date of its own.
    if (isSystemPath(file) || (!rules_.copies.empty() && file.starts_with(rules_.copies))) {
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
