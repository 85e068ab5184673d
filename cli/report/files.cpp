#include "cli/report/files.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "io/streams.hpp"

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <sys/stat.h>

namespace rankdbg::cli::report {
namespace {

namespace fs = std::filesystem;

// A rename would replace a link, not the file behind it.
fs::path targetOf(const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

Result<File> writable(File file) {
    const auto target = targetOf(file.path);
    std::error_code ignored;
    if (target.empty() || (fs::exists(target, ignored) && !fs::is_regular_file(target, ignored))) {
        return fail(
            fmt::format("Cannot write \"{}\": a report needs the name of an ordinary file.", file.path));
    }
    if (::access((target.parent_path() / ".").c_str(), W_OK) != 0) {
        return fail(fmt::format("Cannot write {} in {}: {}. Choose a folder that exists and is yours.",
                                target.filename().string(), target.parent_path().string(),
                                std::strerror(errno)));
    }
    return file;
}

mode_t modeFor(const fs::path& target) {
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) {
        return old.st_mode & 0666U;
    }
    const auto mask = ::umask(0);
    ::umask(mask);
    return 0666U & ~mask;
}

} // namespace

Result<> File::write(const Report& report) const {
    const auto bytes = draw(report);
    const auto target = targetOf(path);
    auto draft = (target.parent_path() / ".rankdbg-report.XXXXXX").string();
    const io::Fd file(::mkostemp(draft.data(), O_CLOEXEC));
    if (file) {
        ::fchmod(file.get(), modeFor(target)); // some file systems have no modes
    }
    if (file && io::writeAll(file.get(), bytes) && ::fdatasync(file.get()) == 0 &&
        ::rename(draft.c_str(), target.c_str()) == 0) {
        return {};
    }
    auto message = fmt::format("Cannot write {}: {}.", path, std::strerror(errno));
    if (file) {
        ::unlink(draft.c_str());
    }
    return fail(std::move(message));
}

Result<File> reportFile(const std::string& path) {
    const auto ending = toLower(fs::path(path).extension().string());
    if (ending != ".html" && ending != ".htm" && ending != ".json" && ending != ".txt") {
        return fail(fmt::format("\"{}\" must end in .html, .json or .txt, which chooses the format.{}", path,
                                ending == ".xml" ? " For JUnit's XML use --junit." : ""));
    }
    return writable({path, ending == ".json" ? toJson : ending == ".txt" ? toText : toHtml});
}

Result<File> junitFile(const std::string& path) {
    return writable({path, toJunit});
}

Result<std::vector<File>> filesOf(const std::vector<std::string>& reports,
                                  const std::optional<std::string>& junit) {
    std::vector<File> files;
    for (std::size_t i = 0; i < reports.size() + (junit ? 1 : 0); ++i) {
        auto file = i < reports.size() ? reportFile(reports[i]) : junitFile(*junit);
        if (!file) {
            return fail(file.error());
        }
        files.push_back(std::move(*file));
    }
    return files;
}

Result<> writeAll(const std::vector<File>& files, const Report& report) {
    Result<> all;
    for (const auto& file : files) {
        const auto written = file.write(report);
        all = all ? written : all;
    }
    return all;
}

Result<Report> load(const std::string& path) {
    return io::readFile(path, std::size_t{1} << 30U).and_then([&](const std::string& text) {
        return fromJson(text).map_error([&](const Error& error) {
            return Error{fmt::format("Cannot open {}: {}", path, error.message)};
        });
    });
}

} // namespace rankdbg::cli::report
