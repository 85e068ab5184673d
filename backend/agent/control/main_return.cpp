#include "agent/control/main_return.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "symbols/statements/line_table.hpp"
#include "syntax/lexer.hpp"

#include <fmt/core.h>
#include <set>

namespace rankdbg::agent {
namespace {

bool isMacroName(const std::string& name) {
    return name.starts_with("PetscCall") ||
           (name.size() > 2 && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }));
}

enum class Returns { No, Perhaps, InMacro };

Returns returnsCode(std::string_view line, int code) {
    const auto tokens = syntax::tokensOf(line.substr(0, line.find("//")), syntax::Language::C);
    auto found = Returns::No;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        const auto& next = tokens[i + 1];
        if (tokens[i].kind != syntax::TokenKind::Name) {
            continue;
        }
        if (tokens[i].text == "return") {
            const auto literal = next.text == "EXIT_SUCCESS"   ? 0
                                 : next.text == "EXIT_FAILURE" ? 1
                                                               : parseInt(next.text);
            if (!literal || !tokens[i + 2].is(";") || (*literal & 0xFF) == code) {
                return Returns::Perhaps;
            }
        } else if (isMacroName(tokens[i].text) && next.is("(")) {
            found = Returns::InMacro;
        }
    }
    return found;
}

} // namespace

void placeReturnFromMain(symbols::Program& program, Stop& stop) {
    stop.note = "The main function has returned, so no frame of the program is left.";
    const auto entry = program.addressOfSymbol("main");
    const auto image = entry ? program.imageAt(*entry) : std::nullopt;
    if (!image || image->binary == nullptr || program.isFortranAt(*entry)) {
        return;
    }
    const auto function = image->binary->procedureAt(*entry - image->bias);
    const auto path = function ? symbols::tidyPath(function.sourcePath()) : "";
    std::set<int> lines; // those with code of main's own, which a lambda's have not
    for (const auto& row : function ? symbols::lineRowsOf(function) : std::vector<symbols::LineRow>()) {
        if (row.path == path && row.line >= function.line()) {
            lines.insert(row.line);
        }
    }
    if (lines.empty()) {
        return;
    }
    std::error_code missing;
    const bool current = std::filesystem::last_write_time(path, missing) <= image->binary->builtAt();
    const auto source = current && !missing ? io::readFile(path).value_or("") : "";
    const auto text = split(source, '\n');
    std::vector<std::string> candidates;
    bool inMacro = false;
    for (const int line : lines) {
        const auto returns = line <= std::ssize(text) ? returnsCode(text[static_cast<std::size_t>(line - 1)],
                                                                    stop.code.value_or(0))
                                                      : Returns::No;
        if (returns != Returns::No) {
            candidates.push_back(std::to_string(line));
        }
        inMacro = inMacro || returns == Returns::InMacro;
    }
    const bool certain = candidates.size() == 1 && !inMacro;
    stop.place = {.function = "main",
                  .file = std::string(baseName(path)),
                  .line = certain ? parseInt(candidates.front()) : *lines.rbegin(),
                  .path = path};
    if (!certain) {
        *stop.note += candidates.empty()
                          ? " This is its last line; which line returned is unknown."
                          : fmt::format(" This is its last line; it may have returned at line {}.",
                                        join(candidates, " or "));
    }
}

} // namespace rankdbg::agent
