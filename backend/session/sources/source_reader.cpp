#include "session/sources/source_reader.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::session {

Result<SourceText> readSource(const std::string& path, int first, int last) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) {
        return fail(
            ErrorKind::File,
            fmt::format("The source file {} is not on {}. If it has moved, say where to with `directory "
                        "FOLDER` or `set substitute-path FROM TO`, or with --source-dir or --source-map.",
                        path, io::hostName()));
    }
    const auto text = io::readFile(path);
    if (!text) {
        return fail(ErrorKind::File, text.error().message);
    }
    auto lines = split(*text, '\n');
    if (text->ends_with('\n')) {
        lines.pop_back();
    }
    const auto count = static_cast<int>(lines.size());
    SourceText source{.path = path, .firstLine = std::max(first, 1)};
    if (source.firstLine > std::max(count, 1)) {
        return fail(ErrorKind::NoLine, fmt::format("{} has only {} lines.", baseName(path), count));
    }
    for (int number = source.firstLine; number <= std::min(last, count); ++number) {
        const auto line = lines[static_cast<std::size_t>(number - 1)];
        source.lines.emplace_back(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
    }
    return source;
}

} // namespace rankdbg::session
