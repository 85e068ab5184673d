// Where the program's source files are today, and whether they have changed since the build.
//
// The agents know only the paths of the build. Every place that leaves the session passes through
// present(), so that the prompt, the window, editors and reports all see the same file.
#pragma once

#include "session/options.hpp"

#include "session/sources/each_place.hpp"
#include "session/sources/source_rules.hpp"
#include <ctime>

namespace rankdbg::session {

class SourceFinder {
public:
    explicit SourceFinder(const Options& options);
    ~SourceFinder() { dropCopies(); }
    SourceFinder(const SourceFinder&) = delete;
    SourceFinder& operator=(const SourceFinder&) = delete;

    // The folders go first in the search. None empties it.
    void searchFirst(const std::vector<std::string>& folders);
    void substitute(const std::string& from, const std::string& to);
    // The latest goes first.
    void addFallback(const std::string& from, const std::string& to);
    // Without `from`, every rule. False if there is no rule for it.
    bool forgetSubstitution(const std::optional<std::string>& from);
    [[nodiscard]] const SourceRules& rules() const { return rules_; }

    // Notes when the code that now runs was built: the files may be rebuilt under it.
    void beginRun(const std::string& program);
    void addLibraries(const std::vector<std::string>& paths);
    // A file from the ranks' container. It is kept in a folder of ours, so that an editor can open it.
    Result<> addCopy(const std::string& path, std::string_view text);

    // The path itself, if no rule leads to a file.
    [[nodiscard]] std::string find(const std::string& path) const { return rules_.find(path); }
    // Lines `first` to `last` of the file that the path leads to.
    [[nodiscard]] Result<SourceText> read(const std::string& path, int first, int last) const;

    // The file name of the program or library that a source file is part of.
    [[nodiscard]] std::string builtInto(const std::string& file) const;

    void present(Place& place);
    // Every place inside an event, a result or a snapshot.
    template <class T>
    void presentAll(T& whole) {
        // Thousands of stacks share a few files, which may be on a slow file system.
        std::map<std::string, Place> known;
        forEachPlace(whole, [&](Place& place) { present(place, known); });
    }

private:
    void present(Place& place, std::map<std::string, Place>& known);
    [[nodiscard]] bool changed(const std::string& file) const;

    void dropCopies();

    std::string program_;
    SourceRules rules_;
    std::timespec startedAt_{};
    std::map<std::string, std::timespec> builtAt_; // by a library's file name; the program's is ""
    std::map<std::string, std::string> libraryOf_; // by source file, as far as places have told
};

} // namespace rankdbg::session
