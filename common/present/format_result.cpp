// The text of each type of reply.

#include "base/text.hpp"
#include "present/format.hpp"
#include "present/format_data.hpp"
#include "present/format_findings.hpp"
#include "present/format_heap.hpp"

#include <fmt/format.h>

namespace rankdbg {
namespace {

// For a reply whose other parts show the ranks that answered.
template <class T>
std::string errorRows(const Answers<T>& groups) {
    return formatGroups(errorsIn(groups));
}

template <class T>
std::string errorRows(const std::optional<Answers<T>>& groups) {
    return groups ? errorRows(*groups) : "";
}

std::string formatFrameLocals(const std::vector<FrameLocals>& frames) {
    std::string text;
    for (const auto& frame : frames) {
        text += fmt::format("\n{}  #{} {}\n", frame.ranks.toString(), frame.level, describe(frame.place));
        const auto variables = frame.error               ? "error: " + *frame.error
                               : frame.variables.empty() ? "No locals."
                                                         : formatVariables(frame.variables);
        for (const auto line : split(variables, '\n')) {
            text += line.empty() ? "" : fmt::format("    {}\n", line);
        }
    }
    return text;
}

template <class Reply>
std::string replyText(const Reply& reply) {
    return formatGroups(reply.groups);
}

std::string replyText(const reply::None& /*reply*/) {
    return "";
}

std::string replyText(const reply::Assertion& reply) {
    return reply.variables ? formatVariables(*reply.variables) + errorRows(reply.groups)
                           : formatGroups(reply.groups);
}

std::string replyText(const reply::Compared& reply) {
    return formatGroups(reply.groups) + (reply.comparison ? formatComparison(*reply.comparison) : "");
}

std::string replyText(const reply::Locals& reply) {
    return formatVariables(reply.variables) + errorRows(reply.groups);
}

std::string replyText(const reply::Parts& reply) {
    return formatVariables(reply.variables) + errorRows(reply.groups);
}

std::string replyText(const reply::Summaries& reply) {
    const bool several = reply.statistics && ranksOf(reply.groups).size() > 1;
    return formatGroups(reply.groups) +
           (several ? (reply.leftOut ? "In all but " + reply.leftOut->describe() + ": " : "In all: ") +
                          formatStatistics(*reply.statistics) + '\n'
                    : "");
}

std::string replyText(const reply::Listing& reply) {
    return (reply.variables ? formatVariables(*reply.variables) : "") + errorRows(reply.groups) +
           (reply.names && !reply.names->empty() ? join(*reply.names, "\n") + '\n' : "");
}

std::string replyText(const reply::Stacks& reply) {
    return formatStacks(reply.groups) + (reply.frameLocals ? formatFrameLocals(*reply.frameLocals) : "");
}

std::string replyText(const reply::Breakpoints& reply) {
    if (!reply.breakpoints) {
        return reply.groups ? formatGroups(*reply.groups) : "";
    }
    std::string text;
    for (const auto& breakpoint : *reply.breakpoints) {
        text += formatBreakpoint(breakpoint);
    }
    return text + errorRows(reply.groups);
}

std::string replyText(const reply::Sources& reply) {
    std::string text;
    for (const auto& source : reply.sources) {
        text += formatSource(source);
    }
    return text + errorRows(reply.groups);
}

std::string replyText(const reply::FindingList& reply) {
    std::string text;
    for (const auto& finding : reply.findings) {
        text += formatFindingInFull(finding);
    }
    for (const auto& limit : reply.limits) {
        text += "A limit of the checks: " + limit + '\n';
    }
    return text;
}

std::string replyText(const reply::Heap& reply) {
    return formatHeap(reply.groups);
}

std::string replyText(const reply::Files& reply) {
    return join(reply.paths, "\n") + '\n';
}

std::string replyText(const reply::Symbols& reply) {
    std::string text;
    for (const auto& symbol : reply.symbols) {
        text += fmt::format("{}:{}: {}\n", symbol.path, symbol.line, symbol.name);
    }
    return text;
}

std::string replyText(const reply::Matches& reply) {
    std::string text;
    for (const auto& [path, line, words] : reply.matches) {
        text += fmt::format("{}:{}: {}\n", path, line, words);
    }
    return text;
}

std::string replyText(const reply::Grid& reply) {
    std::string text;
    for (const auto& [ranks, place] : reply.groups) {
        text += place ? fmt::format("{}  ({})\n", ranks.toString(), fmt::join(place->coordinates, ",")) : "";
    }
    return text + errorRows(reply.groups);
}

std::string replyText(const reply::Waited& reply) {
    return reply.groups ? formatStacks(*reply.groups) : "";
}

} // namespace

std::string formatHistory(const event::CommandResult& result) {
    const auto* values = result.as<reply::Values>();
    return values != nullptr && values->history && result.ok ? fmt::format("${} =\n", *values->history) : "";
}

std::string formatResult(const event::CommandResult& result) {
    return std::visit([](const auto& reply) { return replyText(reply); }, result.reply) +
           result.message.value_or("");
}

} // namespace rankdbg
