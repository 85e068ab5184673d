// Runs the `console` blocks of docs/tutorial.md. Each line that a block shows must come, in its order.
// "..." stands for any text, and runs of blanks count as one.
#include "report/fixture.hpp"

#include "io/files.hpp"

#include <regex>

namespace rankdbg::test {
namespace {

struct Block {
    std::string command;
    std::string typed;
    Words shown;
};

std::vector<Block> blocksOf(const std::string& page) {
    std::vector<Block> blocks;
    bool inside = false;
    for (const auto line : split(page, '\n')) {
        if (line.starts_with("```")) {
            inside = line == "```console";
        } else if (inside && line.starts_with("$ ")) {
            blocks.push_back({std::string(line.substr(2))});
        } else if (inside && (line.starts_with("(rankdbg ") || line.starts_with("> "))) {
            blocks.back().typed +=
                std::string(line.substr(line.find(line[0] == '>' ? " " : ") ") + 1)) + '\n';
        } else if (inside) {
            blocks.back().shown.emplace_back(line);
        }
    }
    return blocks;
}

std::string squeezed(std::string_view line) {
    return std::regex_replace(std::string(trim(line)), std::regex(" +"), " ");
}

bool fits(std::string_view line, std::string_view shown) {
    const auto gap = shown.find("...");
    if (gap == std::string_view::npos || !line.starts_with(shown.substr(0, gap))) {
        return line == shown;
    }
    for (auto at = gap; at <= line.size(); ++at) {
        if (fits(line.substr(at), shown.substr(gap + 3))) {
            return true;
        }
    }
    return false;
}

TEST(Tutorial, DoesWhatItShows) {
    Sandbox sandbox;
    // On a busy machine, ranks need longer than the default grace to reach the same breakpoint.
    sandbox.write("bin/rankdbg", "#!/bin/sh\nexec " + product("rankdbg") + " --grace 2000 \"$@\"\n");
    sandbox.environment["PATH"] =
        sandbox.folder() + "/bin:" + product("") + ':' + io::environmentVariable("PATH").value();
    const auto blocks = blocksOf(io::readFile(std::string(sourceFolder) + "/docs/tutorial.md").value());
    ASSERT_GE(blocks.size(), 4U);
    for (const auto& [command, typed, shown] : blocks) {
        sandbox.write("typed", typed);
        const auto run =
            io::capture(sandbox.command({"sh", "-c", "exec < typed 2>&1; " + command}), io::Duration(60000));
        const auto lines = split(run.value().out, '\n');
        auto next = lines.begin();
        for (const auto& expected : shown) {
            next = std::find_if(next, lines.end(),
                                [&](auto line) { return fits(squeezed(line), squeezed(expected)); });
            ASSERT_NE(next, lines.end()) << command << "\ndid not show: " << expected << "\nbut:\n"
                                         << run->out;
            ++next;
        }
    }
}

} // namespace
} // namespace rankdbg::test
