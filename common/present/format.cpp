#include "present/format.hpp"

#include "base/json_names.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

constexpr std::size_t lineWidth = 100;

// "[0-2] 128  [3] 127", or nothing if that does not fit.
std::optional<std::string> inOneLine(const Answers<ValueText>& groups, std::size_t room) {
    std::string line;
    for (const auto& [ranks, answer] : groups) {
        line += fmt::format("{}[{}] {}", line.empty() ? "" : "  ", ranks.toString(), textOf(answer));
        if (line.size() > room || line.find('\n') != std::string::npos) {
            return std::nullopt;
        }
    }
    return line;
}

std::string formatNamed(const std::string& name, const Answers<ValueText>& groups) {
    if (const auto line = inOneLine(
            groups, groups.size() == 1 ? std::string::npos : lineWidth - std::min(lineWidth, name.size()))) {
        return fmt::format("{} = {}\n", name, *line);
    }
    return name + " =\n" + formatGroups(groups, "  ");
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
    case BreakpointKind::Nan:
        return fmt::format("Catchpoint {} on NaN, division by zero and overflow", number);
    case BreakpointKind::Syscall:
        return fmt::format("Catchpoint {} on {}", number, location.empty() ? "any system call" : location);
    default:
        return fmt::format("{} {} at {}", breakpoint.temporary ? "Temporary breakpoint" : "Breakpoint",
                           number, baseName(location));
    }
}

} // namespace

std::string formatStop(const Stop& stop) {
    std::string lead = "Stopped in";
    if (stop.breakpoint && !stop.failure()) {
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
    std::string others;
    for (const auto number : stop.also.value_or(std::vector<BreakpointId>())) {
        others += fmt::format("{}{}", others.empty() ? "; also breakpoint " : " and ", number.value);
    }
    return fmt::format("{} {}{}{}{}", lead, describe(stop.place, stop.inside), others,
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

std::string formatVariables(const std::vector<Variable>& variables) {
    std::string text;
    for (const auto& variable : variables) {
        text += formatNamed(variable.name, variable.groups);
        if (variable.shell &&
            (variable.groups.size() > 1 || variable.groups.front().value != ValueText{*variable.shell})) {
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
    return line ? name + ' ' + *line + '\n' : name + '\n' + formatGroups(trace.groups, "  ");
}

std::string formatBreakpoint(const BreakpointInfo& breakpoint) {
    auto head = headOf(breakpoint);
    head += breakpoint.condition ? " if " + *breakpoint.condition : "";
    head += breakpoint.stop ? fmt::format(", {}-stop", nameOf(*breakpoint.stop)) : "";
    return head + (breakpoint.enabled ? "\n" : ", disabled\n") + formatGroups(breakpoint.groups, "  ");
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
    if (path.ends_with(".py")) {
        return fmt::format("{} changed after the job started, so its lines may not match the code that runs.",
                           baseName(path));
    }
    return fmt::format("{} is newer than the program: it changed since the build, so its lines may not match "
                       "the code that runs.",
                       baseName(path));
}

} // namespace rankdbg
