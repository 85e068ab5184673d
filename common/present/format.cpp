#include "present/format.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"
#include "present/format_data.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

constexpr std::size_t lineWidth = 100;

std::string placeText(const Place& place, const std::optional<std::string>& inside) {
    return describe(place) + (inside ? ", inside " + *inside : "");
}

std::string stateText(const Answer& answer) {
    if (answer.state == RankState::Exited) {
        return formatExit({answer.code, answer.signal});
    }
    if (answer.state != RankState::Stopped) {
        return nameOf(*answer.state);
    }
    return fmt::format("stopped ({}) in {}",
                       answer.cause || answer.signal ? formatCause(answer.cause, answer.signal, answer.code)
                                                     : nameOf(answer.reason.value_or(StopReason{})),
                       placeText(answer.place, answer.inside));
}

std::string plainText(const Answer& answer) {
    if (answer.error) {
        return "error: " + *answer.error;
    }
    if (answer.value) {
        return *answer.value + (answer.cut && !answer.total ? " (cut)" : "");
    }
    if (answer.statistics || answer.array) {
        return answer.array ? formatArray(*answer.array) : formatStatistics(*answer.statistics);
    }
    if (answer.threads) {
        return formatThreads(*answer.threads);
    }
    const auto host = answer.host ? ", on " + *answer.host : "";
    if (answer.state) {
        return stateText(answer) + host;
    }
    if (answer.reason) {
        return formatCause(answer.cause, answer.signal, answer.code) + " in " + describe(answer.place) + host;
    }
    auto text = answer.pending                             ? "pending"
                : answer.place == Place() && !answer.level ? "set"
                                                           : describe(answer.place);
    text = answer.thread ? fmt::format("thread {} in {}", *answer.thread, text) : text;
    if (answer.hits) {
        text += fmt::format(", hit {} time{}", *answer.hits, answer.hits == 1 ? "" : "s");
    }
    return answer.level ? fmt::format("#{} {}", *answer.level, text) : text;
}

// "[0-2] 128  [3] 127", or nothing if that does not fit.
std::optional<std::string> inOneLine(const Answers& groups, std::size_t room) {
    std::string line;
    for (const auto& [ranks, answer] : groups) {
        line += fmt::format("{}[{}] {}", line.empty() ? "" : "  ", ranks.toString(), formatAnswer(answer));
        if (line.size() > room || line.find('\n') != std::string::npos) {
            return std::nullopt;
        }
    }
    return line;
}

std::string formatNamed(const std::string& name, const Answers& groups) {
    if (const auto line = inOneLine(
            groups, groups.size() == 1 ? std::string::npos : lineWidth - std::min(lineWidth, name.size()))) {
        return fmt::format("{} = {}\n", name, *line);
    }
    return name + " =\n" + formatAnswers(groups, "  ");
}

std::string headOf(const BreakpointInfo& breakpoint) {
    const auto number = breakpoint.number.value;
    const auto& location = breakpoint.location;
    switch (breakpoint.kind) {
    case BreakpointKind::Watchpoint:
        return fmt::format("{} {} on {}",
                           !breakpoint.access                  ? "Watchpoint"
                           : breakpoint.access == Access::Read ? "Read watchpoint"
                                                               : "Access watchpoint",
                           number, location);
    case BreakpointKind::Trace:
        return fmt::format("Trace {} of {} at {}", number, join(breakpoint.expressions, ", "),
                           baseName(location));
    case BreakpointKind::Throw:
        return fmt::format("Catchpoint {} on throw", number);
    case BreakpointKind::Syscall:
        return fmt::format("Catchpoint {} on {}", number, location.empty() ? "any system call" : location);
    default:
        return fmt::format("{} {} at {}", breakpoint.temporary ? "Temporary breakpoint" : "Breakpoint",
                           number, baseName(location));
    }
}

} // namespace

std::string RankRows::text(std::string_view indent) const {
    constexpr std::size_t widest = 24;
    std::size_t width = 0;
    for (const auto& [ranks, text] : rows_) {
        width = std::max(width, ranks.size() <= widest ? ranks.size() : 0);
    }
    std::string lines;
    for (const auto& [ranks, text] : rows_) {
        std::string_view label = ranks;
        for (const auto line : text.empty() ? std::vector<std::string_view>(1) : split(text, '\n')) {
            lines += fmt::format("{}{:<{}}  {}\n", indent, std::exchange(label, ""), width, line);
        }
    }
    return lines;
}

std::string formatStop(const Stop& stop) {
    std::string lead = "Stopped in";
    if (stop.breakpoint) {
        lead = fmt::format("{} {},",
                           stop.reason == StopReason::Watchpoint ? "Watchpoint"
                           : stop.reason == StopReason::Catch    ? "Catchpoint"
                                                                 : "Breakpoint",
                           stop.breakpoint->value);
    } else if (stop.failure() || stop.requested) {
        lead = formatCause(stop.cause, stop.signal, stop.code) + " in";
    } else if (stop.reason == StopReason::Interrupt) {
        lead = "Interrupted in";
    }
    return fmt::format("{} {}{}{}", lead, placeText(stop.place, stop.inside),
                       stop.returned ? "; the call returned " + *stop.returned : "",
                       stop.note ? ". " + *stop.note : "");
}

std::string formatJob(const event::Job& job) {
    auto line = fmt::format("Job {} ", job.id);
    if (job.state == JobState::Running) {
        line += "is running." + (job.outputFile ? " Its output also goes to " + *job.outputFile : "");
    } else if (job.state == JobState::Ended) {
        line += "has left the queue.";
    } else {
        line += "is waiting in the queue" + (job.reason ? " (" + *job.reason + ")." : ".");
        line += job.explanation ? ' ' + *job.explanation : "";
        line += job.expectedStart ? " Expected start: " + *job.expectedStart + '.' : "";
    }
    return line;
}

std::string formatExit(const Exit& exit) {
    return exit.code ? fmt::format("exited with code {}", *exit.code)
                     : "killed by " + exit.signal.value_or("a signal");
}

std::string formatAnswer(const Answer& answer) {
    return plainText(answer) + (answer.note ? " (" + *answer.note + ')' : "");
}

std::string formatAnswers(const Answers& groups, std::string_view indent) {
    constexpr std::size_t mostRows = 128;
    RankRows rows;
    for (std::size_t i = 0; i < std::min(groups.size(), mostRows); ++i) {
        rows.add(groups[i].ranks, formatAnswer(groups[i].value));
    }
    return rows.text(indent) +
           (groups.size() <= mostRows
                ? ""
                : fmt::format("{}... and {} more answers. Narrow the focus, or use --json.\n", indent,
                              groups.size() - mostRows));
}

std::string formatVariables(const std::vector<Variable>& variables) {
    std::string text;
    for (const auto& variable : variables) {
        text += formatNamed(variable.name, variable.groups);
        if (variable.shell &&
            (variable.groups.size() > 1 || variable.groups.front().value.value != variable.shell)) {
            text += "  in your shell: " + *variable.shell + '\n';
        }
    }
    return text;
}

std::string titleOf(const event::Watch& watch) {
    return watch.format ? fmt::format("/{} {}", *watch.format, watch.expression) : watch.expression;
}

std::string formatWatch(const event::Watch& watch) {
    const auto name = fmt::format("{}: {}", watch.number.value, titleOf(watch));
    if (watch.number.value == 0 && !inOneLine(watch.groups, lineWidth - name.size())) {
        const auto ranks = ranksOf(watch.groups).toString();
        return fmt::format("{} = [{}] {}\n", name, ranks, ranks); // each its own, which needs no line apiece
    }
    return formatNamed(name, watch.groups);
}

std::string formatTrace(const event::Trace& trace) {
    const auto name = fmt::format("Trace {}, hit {}:", trace.number.value, trace.hit);
    const auto line = inOneLine(trace.groups, lineWidth - name.size());
    return line ? name + ' ' + *line + '\n' : name + '\n' + formatAnswers(trace.groups, "  ");
}

std::string formatBreakpoint(const BreakpointInfo& breakpoint) {
    auto head = headOf(breakpoint);
    head += breakpoint.condition ? " if " + *breakpoint.condition : "";
    head += breakpoint.stop ? fmt::format(", {}-stop", nameOf(*breakpoint.stop)) : "";
    return head + (breakpoint.enabled ? "\n" : ", disabled\n") + formatAnswers(breakpoint.groups, "  ");
}

std::string formatSource(const SourceText& source) {
    auto text = source.ranks ? fmt::format("{}  {}:{}\n", source.ranks->toString(), baseName(source.path),
                                           source.line.value_or(0))
                             : "";
    int number = source.firstLine;
    for (const auto& line : source.lines) {
        text += fmt::format("{:>2}{:>5}  {}\n", number == source.line ? "=>" : "", number, line);
        ++number;
    }
    return text + (source.changed ? "Warning: " + formatChangedSource(source.path) + '\n' : "");
}

std::string formatChangedSource(std::string_view path) {
    return fmt::format("{} is newer than the program: it changed since the build, so its lines may not match "
                       "the code that runs.",
                       baseName(path));
}

std::string formatHistory(const event::CommandResult& result) {
    return result.history && result.ok ? fmt::format("${} =\n", *result.history) : "";
}

std::string formatResult(const event::CommandResult& result) {
    std::string text;
    auto groups = result.groups.value_or(Answers());
    if (result.variables || result.breakpoints) { // which say the rest themselves
        std::erase_if(groups, [](const auto& group) { return !group.value.error; });
    }
    for (const auto& breakpoint : result.breakpoints.value_or(std::vector<BreakpointInfo>())) {
        text += formatBreakpoint(breakpoint);
    }
    for (const auto& source : result.sources.value_or(std::vector<SourceText>())) {
        text += formatSource(source);
    }
    text += result.variables ? formatVariables(*result.variables) : "";
    const bool stacks =
        std::ranges::any_of(groups, [](const auto& group) { return group.value.frames.has_value(); });
    text += stacks ? formatStacks(groups) : formatAnswers(groups);
    text += result.frameLocals ? formatFrameLocals(*result.frameLocals) : "";
    text += formatSummary(result);
    text += result.names && !result.names->empty() ? join(*result.names, "\n") + '\n' : "";
    return text + result.message.value_or("");
}

} // namespace rankdbg
