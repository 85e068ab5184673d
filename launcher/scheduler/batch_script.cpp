#include "scheduler/batch_script.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

// `module` is a shell function, which a batch job inherits at some sites and not at others.
constexpr std::string_view defineLoad =
    R"(for rankdbg_init in "${MODULESHOME:-/nonexistent}/init/bash" /etc/profile.d/{lmod,z00_lmod,modules}.sh; do
    if ! type module &>/dev/null && [ -r "$rankdbg_init" ]; then . "$rankdbg_init"; fi
done
rankdbg_load() {
    if ! type module &>/dev/null; then
        echo "Cannot load the module $1: $HOSTNAME has no module command. Leave out --module." >&2
        exit 1
    elif ! module load "$1"; then
        echo "Cannot load the module $1. See \"module avail\" for the names." >&2
        exit 1
    fi
}
)";

// Keeps a word on one line: Grid Engine would take "\n#$ ..." inside quotes for a directive, and
// sbatch refuses a script that holds "\r\n".
std::string quoteOnOneLine(const std::string& word) {
    const auto isControl = [](unsigned char c) { return c < ' '; };
    if (std::ranges::none_of(word, isControl)) {
        return shellQuote(word);
    }
    std::string quoted = "$'";
    for (const char c : word) {
        quoted += isControl(c) || c == '\'' || c == '\\' ? fmt::format("\\x{:02x}", static_cast<int>(c))
                                                         : std::string(1, c);
    }
    return quoted + "'";
}

} // namespace

Result<Words> readDirectives(const Description& description, const std::string& scriptPath) {
    const auto text = io::readFile(scriptPath);
    if (!text) {
        return fail(text.error().message + " Give --script the path of your batch script.");
    }
    if (text->find('\0') != std::string::npos) {
        return fail(
            fmt::format("{} is not a text file in UTF-8. Give --script a batch script; a program needs "
                        "no --script.",
                        scriptPath));
    }
    const auto lines = split(*text, '\n');
    if (!lines.empty() && (lines.front().ends_with('\r') || lines.front().starts_with("\xEF\xBB\xBF"))) {
        return fail(fmt::format("{} has Windows line ends or a byte order mark, which a shell cannot read. "
                                "Convert it with: dos2unix {}",
                                scriptPath, shellQuote(scriptPath)));
    }
    Words directives;
    for (const auto line : lines) {
        const bool isComment = trim(line).starts_with('#');
        if (isComment && description.submit.directive.matches(std::string(line))) {
            directives.emplace_back(line);
        } else if (!isComment && !trim(line).empty() && !description.submit.directivesAnywhere) {
            break;
        }
    }
    return directives;
}

std::string batchScript(const Words& firstLines, const JobPlan& plan) {
    std::string script = "#!/bin/bash\n";
    for (const auto& line : firstLines) {
        script += line + '\n';
    }
    if (!plan.modules.empty()) {
        script += defineLoad;
    }
    for (const auto& name : plan.modules) {
        script += "rankdbg_load " + quoteOnOneLine(name) + '\n';
    }
    script += "exec";
    for (const auto& word : plan.supervisor) {
        script += ' ' + quoteOnOneLine(word);
    }
    return script + '\n';
}

} // namespace rankdbg::launcher
