#include "cli/script/saved_commands.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <fstream>

namespace rankdbg::cli::script {
namespace {

std::string textOf(const Script& block, const std::string& indent) {
    std::string text;
    for (const auto& statement : block) {
        text += indent + statement.text + '\n';
        const auto kind = statement.kind;
        if (kind == Kind::Commands || kind == Kind::Repeat || kind == Kind::While || kind == Kind::If) {
            text += textOf(statement.body, indent + "  ");
            text +=
                statement.otherwise ? indent + "else\n" + textOf(*statement.otherwise, indent + "  ") : "";
            text += indent + "end\n";
        }
    }
    return text;
}

} // namespace

Result<> addCommands(const std::string& path, const std::vector<Script>& blocks) {
    if (std::ranges::all_of(blocks, &Script::empty)) {
        return {};
    }
    const auto saved = io::readFile(path).value_or("");
    const auto lines = split(trim(saved), '\n');
    if (lines.size() == blocks.size()) {
        std::ofstream file(path);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            file << lines[i] << '\n'
                 << (blocks[i].empty() ? "" : "commands\n" + textOf(blocks[i], "  ") + "end\n");
        }
        if (file.flush()) {
            return {};
        }
    }
    return fail("The breakpoints' commands could not be added to " + path + ". Save them to a plain file.");
}

} // namespace rankdbg::cli::script
