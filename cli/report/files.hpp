// The files that reports go to.
#pragma once

#include "cli/report/report.hpp"

namespace rankdbg::cli::report {

struct File {
    std::string path;
    std::string (*draw)(const Report&) = nullptr;

    // A reader, or a kill, finds the whole of the old file or the whole of the new one.
    [[nodiscard]] Result<> write(const Report& report) const;
};

// Both fail now if writing would fail later. The name's ending chooses a report's format.
Result<File> reportFile(const std::string& path);
Result<File> junitFile(const std::string& path);
// The files of --report and --junit.
Result<std::vector<File>> filesOf(const std::vector<std::string>& reports,
                                  const std::optional<std::string>& junit);
// Tries every file, and gives the first error.
Result<> writeAll(const std::vector<File>& files, const Report& report);

Result<Report> load(const std::string& path);

} // namespace rankdbg::cli::report
