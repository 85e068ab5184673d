#include "present/answer_text.hpp"

#include "api/finding.hpp"
#include "base/json_names.hpp"
#include "base/text.hpp"
#include "present/format_data.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

std::string remark(const std::optional<std::string>& note) {
    return note ? " (" + *note + ')' : "";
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

std::string formatRowsLeftOut(std::size_t groups, std::string_view indent) {
    return groups <= mostRowsShown
               ? ""
               : fmt::format("{}... and {} more answers. Narrow the focus, or use --json.\n", indent,
                             groups - mostRowsShown);
}

std::string describe(const Place& place, const std::optional<std::string>& inside) {
    auto text = place.function.value_or("??");
    if (place.file && place.line) {
        text += fmt::format(" at {}:{}", *place.file, *place.line);
    } else if (place.library) {
        text += " in " + *place.library;
    }
    return inside ? text + ", inside " + *inside : text;
}

std::string formatCause(const std::optional<std::string>& cause, const std::optional<std::string>& signal,
                        std::optional<int> code) {
    const std::map<std::string, std::string> words = {
        {"abort", "Call to abort"},          {"assert", "Failed assertion"},
        {"exception", "Uncaught exception"}, {"mpi-error", "Fatal MPI error"},
        {"runtime-error", "Run-time error"}, {"error-stop", "Error stop"},
        {"sanitizer", "Sanitizer report"},   {"exit", "Exit before MPI_Finalize"},
        {"launcher", "Loss of the launcher"}};
    if (!cause) {
        return signal.value_or("");
    }
    if (const auto title = titleOfKind(*cause)) {
        return *title;
    }
    return (words.contains(*cause) ? words.at(*cause) : *cause) + (signal ? " (" + *signal + ')' : "") +
           (code ? fmt::format(" with code {}", *code) : "");
}

std::string formatExit(const Exit& exit) {
    return exit.code ? fmt::format("exited with code {}", *exit.code)
                     : "killed by " + exit.signal.value_or("a signal");
}

std::string textOf(const Error& error) {
    return "error: " + error.message;
}

std::string textOf(const Label& label) {
    return label.value;
}

std::string textOf(const ValueText& value) {
    return value.value + (value.cut && !value.total ? " (cut)" : "") + remark(value.note);
}

std::string textOf(const ComparedValue& value) {
    return textOf(value.text);
}

std::string textOf(const ArraySummary& summary) {
    return formatStatistics(summary.statistics);
}

std::string textOf(const ArraySection& section) {
    return formatArray(section.array);
}

std::string textOf(const RankStatus& status) {
    if (status.state == RankState::Exited) {
        return formatExit({status.code, status.signal});
    }
    if (status.state != RankState::Stopped) {
        return nameOf(status.state);
    }
    return fmt::format("stopped ({}) in {}",
                       status.cause || status.signal ? formatCause(status.cause, status.signal, status.code)
                                                     : nameOf(status.reason.value_or(StopReason{})),
                       describe(status.place, status.inside));
}

std::string textOf(const Failure& failure) {
    const auto text =
        failure.state
            ? textOf(RankStatus{.state = *failure.state, .code = failure.code, .signal = failure.signal})
            : formatCause(failure.cause, failure.signal, failure.code) + " in " + describe(failure.place);
    return failure.host ? text + ", on " + *failure.host : text;
}

std::string textOf(const SelectedFrame& frame) {
    return fmt::format("#{} {}", frame.level, describe(frame.place));
}

std::string textOf(const SelectedThread& thread) {
    return fmt::format("thread {} in {}", thread.thread, describe(thread.place));
}

std::string textOf(const ThreadList& list) {
    std::vector<std::string> lines;
    lines.reserve(list.threads.size());
    for (const auto& thread : list.threads) {
        lines.push_back(fmt::format("{} {}  {}{}", thread.selected ? '*' : ' ', thread.threads,
                                    describe(thread.frames.front().place), thread.helper ? " (helper)" : ""));
    }
    return join(lines, "\n");
}

std::string textOf(const BreakpointPlace& breakpoint) {
    auto text = breakpoint.pending            ? "pending"
                : breakpoint.place == Place() ? "set"
                                              : describe(breakpoint.place);
    if (breakpoint.hits) {
        text += fmt::format(", hit {} time{}", *breakpoint.hits, breakpoint.hits == 1 ? "" : "s");
    }
    if (breakpoint.ignore) {
        text += fmt::format(", will ignore the next {} hit{}", *breakpoint.ignore,
                            breakpoint.ignore == 1 ? "" : "s");
    }
    if (breakpoint.fast) {
        text += *breakpoint.fast ? ", fast" : ", slow";
    }
    return text + remark(breakpoint.whySlow) + remark(breakpoint.note);
}

} // namespace rankdbg
