#include "session/sources/program_browser.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <fstream>

namespace rankdbg::session {
namespace {

using Paths = std::vector<std::string>;

bool startsAs(const std::string& path, std::string_view magic) {
    std::string start(magic.size(), '\0');
    return std::ifstream(path).read(start.data(), std::ssize(start)) && start == magic;
}

void addOnce(Paths& paths, const std::string& path) {
    std::error_code missing;
    const auto real = std::filesystem::canonical(path, missing).string();
    if (!missing && !baseName(real).starts_with("librankdbg") &&
        !baseName(real).starts_with("rankdbg-rank") && std::ranges::count(paths, real) == 0) {
        paths.push_back(real);
    }
}

void addNamed(Paths& programs, const std::string& word, bool followScripts);

void addNamedInScript(Paths& programs, const std::string& script) {
    constexpr std::size_t longest = 65536;
    auto text = io::readFile(script, longest).value_or("");
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("\t\r\n\"'=;").find(c) != std::string_view::npos; }, ' ');
    for (const auto word : split(text, ' ')) {
        if (word.find('/') != std::string_view::npos) {
            addNamed(programs, std::string(word), false);
        }
    }
}

// The system's own programs are launchers, shells and tools.
void addNamed(Paths& programs, const std::string& word, bool followScripts) {
    const auto here = word.starts_with('-') || word.empty() ? std::nullopt : io::findProgram("./" + word);
    const auto found = here || word.starts_with('-') || word.empty() ? here : io::findProgram(word);
    const auto name = baseName(word);
    if (!found || found->starts_with("/usr/bin/") || found->starts_with("/bin/") ||
        name.starts_with("mpirun") || name.starts_with("mpiexec") || name == "srun") {
        return;
    }
    if (startsAs(*found, "\177ELF")) {
        addOnce(programs, *found);
    } else if (followScripts && startsAs(*found, "#!")) {
        addNamedInScript(programs, *found);
    }
}

} // namespace

Paths programsNamedBy(const Options& options) {
    Paths programs;
    if (options.script) {
        addNamedInScript(programs, *options.script);
    }
    for (const auto& word : options.command) {
        addNamed(programs, word, true);
    }
    return programs;
}

void ProgramBrowser::learn(const std::string& program, const Paths& libraries) {
    loaded_ = libraries;
    loaded_.insert(loaded_.begin(), program);
}

Paths ProgramBrowser::withLibraries(const Paths& programs) {
    auto all = programs;
    for (const auto& program : programs) {
        const auto [known, fresh] = libraries_.try_emplace(program);
        const auto listing =
            fresh ? io::capture({.argv = {"ldd", program}}, durations::listLibraries) : fail("");
        for (const auto line : split(listing ? std::string_view(listing->out) : "", '\n')) {
            const auto path = splitWord(splitWord(line).second).second; // libm.so.6 => /lib/libm.so.6 (0x...)
            known->second.emplace_back(path.substr(0, path.rfind(" (")));
        }
        all.insert(all.end(), known->second.begin(), known->second.end());
    }
    return all;
}

std::function<Result<>()> ProgramBrowser::preparation() {
    const Options launch{.command = options_.command, .script = options_.script};
    return [this, launch, loaded = loaded_, rules = sources_.rules()]() -> Result<> {
        const auto named = programsNamedBy(launch);
        Paths binaries;
        for (const auto& paths : {loaded, withLibraries(named)}) {
            std::ranges::for_each(paths, [&](const std::string& path) { addOnce(binaries, path); });
        }
        if (binaries.empty()) {
            return fail(
                ErrorKind::NotStarted,
                fmt::format("The program is not known until its ranks have started: {} names no program that "
                            "is here.",
                            launch.command.empty() ? "the launch" : '"' + shellJoin(launch.command) + '"'));
        }
        // GDB names a file that is still there by its real path.
        const auto locate = [&](const std::string& built) {
            std::error_code missing;
            const auto real = std::filesystem::canonical(built, missing);
            return rules.find(missing ? built : real.string());
        };
        index_.update(binaries, locate, rules.describe() + rules.copies, stop_);
        if (index_.files().empty()) {
            return fail(ErrorKind::NoDebugInfo, fmt::format("{} has no debug information. Build it with -g.",
                                                            baseName(binaries.front())));
        }
        return {};
    };
}

} // namespace rankdbg::session
