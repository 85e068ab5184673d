#include "present/breakpoint_script.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

std::string_view commandName(const BreakpointInfo& breakpoint) {
    switch (breakpoint.kind) {
    case BreakpointKind::Watchpoint:
        return !breakpoint.access ? "watch" : breakpoint.access == Access::Read ? "rwatch" : "awatch";
    case BreakpointKind::Trace:
        return "trace";
    case BreakpointKind::Throw:
        return "catch throw";
    case BreakpointKind::Nan:
        return "catch nan";
    case BreakpointKind::Syscall:
        return "catch syscall";
    case BreakpointKind::Breakpoint:
        break;
    }
    return breakpoint.temporary ? "tbreak" : "break";
}

} // namespace

Result<std::string> commandThatSets(const BreakpointInfo& breakpoint, const RankSet& all) {
    std::vector<std::string> words = {breakpoint.ranks == all ? "" : "on " + breakpoint.ranks.toString(),
                                      std::string(commandName(breakpoint)),
                                      breakpoint.location,
                                      join(breakpoint.expressions, ", "),
                                      breakpoint.stop ? "--stop " + nameOf(*breakpoint.stop) : "",
                                      breakpoint.enabled ? "" : "--disabled",
                                      breakpoint.condition ? "if " + *breakpoint.condition : ""};
    std::erase(words, "");
    auto line = join(words, " ");
    // A typed request can hold one, and what follows it would be read as another command.
    if (line.find_first_of("\n\r") != std::string::npos) {
        return fail(fmt::format(
            "Breakpoint {} has a line break in it, which a script cannot hold. Set it again without.",
            breakpoint.number.value));
    }
    return line;
}

std::string locationOf(const std::string& file, int line) {
    const bool plain = file.find_first_of(" \t:,'()") == std::string::npos;
    return fmt::format("{0}{1}{0}:{2}", plain ? "" : "\"", file, line);
}

} // namespace rankdbg
