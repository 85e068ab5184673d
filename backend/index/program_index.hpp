// The files and names of a program and its libraries, read from their debug information without a process.
// No file stays open, since the user may build the program again at any moment.
#pragma once

#include "api/source_index.hpp"

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <vector>

namespace rankdbg::index {

// Long work looks at this now and then, and ends early once it is set.
using Stop = std::atomic<bool>;

struct SourceFile {
    std::string built; // its path in the build
    std::string path;  // today
    bool fortran = false;
};

class ProgramIndex {
public:
    using Locate = std::function<std::string(const std::string& built)>;

    // Reads the binaries that are new or have changed. `rules` is any text that changes when `locate` does.
    void update(const std::vector<std::string>& binaries, const Locate& locate, const std::string& rules,
                const Stop& stop);

    // Those with debug information.
    [[nodiscard]] const std::vector<std::string>& programs() const { return programs_; }
    // Both are in the order of today's paths, and the symbols of a file in that of their lines.
    [[nodiscard]] const std::vector<SourceFile>& files() const { return files_; }
    [[nodiscard]] const std::vector<SourceSymbol>& symbols() const { return symbols_; }
    // Null if the program does not name it.
    [[nodiscard]] const SourceFile* fileAt(const std::string& path) const;
    // The file's functions, each followed by its locals. They are read anew.
    [[nodiscard]] std::vector<SourceSymbol> localsIn(const SourceFile& file) const;

private:
    struct Use {
        std::size_t unit = 0; // the first that defines a function in the file
        bool fortran = false;
        bool hasCode = false;
    };
    struct Contents {
        std::filesystem::file_time_type builtAt;
        std::map<std::string, Use> files;
        std::vector<SourceSymbol> symbols;
    };

    static Contents read(const std::string& binary, const Stop& stop);
    void gather(const Locate& locate);
    void addUnlinkedModules();

    std::map<std::string, Contents> binaries_;
    std::string rules_;
    std::vector<std::string> programs_;
    std::vector<SourceFile> files_;
    std::vector<SourceSymbol> symbols_;
};

} // namespace rankdbg::index
