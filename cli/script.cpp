#include "cli/script.hpp"

#include "io/files.hpp"
#include "model/text.hpp"

namespace rankdbg::cli {

std::string_view commandOf(std::string_view line) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    line = trim(line.substr(line.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
    return line.starts_with('#') ? "" : line;
}

Result<std::vector<std::string>> loadScript(const std::vector<ScriptSource>& sources) {
    std::vector<std::string> commands;
    for (const auto& source : sources) {
        auto text = source.isFile ? io::readFile(source.text) : source.text;
        if (!text) {
            return fail(text.error());
        }
        if (text->find('\0') != std::string::npos) {
            return fail(source.text + " is not a text file in UTF-8. Save it as that.");
        }
        std::ranges::replace(*text, '\r', '\n');
        for (const auto line : split(*text, '\n')) {
            if (const auto command = commandOf(line); !command.empty()) {
                commands.emplace_back(command);
            }
        }
    }
    return commands;
}

} // namespace rankdbg::cli
