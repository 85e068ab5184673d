#include "present/format_data.hpp"

#include "base/text.hpp"
#include "present/format.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg {

std::string formatStatistics(const Statistics& statistics) {
    auto text = fmt::format("{} element{}", statistics.count, statistics.count == 1 ? "" : "s");
    if (statistics.min && statistics.max && statistics.mean) {
        text += fmt::format(", min {}, max {}, mean {}", *statistics.min, *statistics.max, *statistics.mean);
    }
    text +=
        statistics.firstNan ? fmt::format("; {} NaN, first at {}", statistics.nan, *statistics.firstNan) : "";
    text +=
        statistics.firstInf ? fmt::format("; {} Inf, first at {}", statistics.inf, *statistics.firstInf) : "";
    return text;
}

// One line for each value of the first subscript, in either language.
std::string formatArray(const ArrayData& array) {
    const auto rows = static_cast<std::size_t>(array.shape.front());
    const auto columns = array.shape.size() > 1 ? static_cast<std::size_t>(array.shape.back()) : 1;
    std::size_t width = 0;
    for (const auto& value : array.values) {
        width = std::max(width, value.size());
    }
    std::vector<std::string> ranges;
    for (std::size_t i = 0; i < array.shape.size(); ++i) {
        ranges.push_back(fmt::format("{}:{}{}", array.first[i],
                                     array.first[i] + (array.shape[i] - 1) * array.step[i],
                                     array.step[i] == 1 ? "" : fmt::format(":{}", array.step[i])));
    }
    auto text = "indices " + join(ranges, " down, ") + (ranges.size() > 1 ? " across" : "");
    // Labels are written as "(3,:)" and "[3]", so that none is taken for a value.
    const auto label = [&](std::size_t dimension, std::size_t position) {
        const auto index =
            array.first[dimension] + static_cast<std::int64_t>(position) * array.step[dimension];
        return !array.fortranOrder  ? fmt::format("[{}]", index)
               : ranges.size() == 1 ? fmt::format("({})", index)
               : dimension == 0     ? fmt::format("({},:)", index)
                                    : fmt::format("(:,{})", index);
    };
    if (array.values.empty()) {
        return text;
    }
    const auto margin = std::max(label(0, 0).size(), label(0, rows - 1).size());
    if (ranges.size() > 1) {
        width = std::max({width, label(1, 0).size(), label(1, columns - 1).size()});
        text += '\n' + std::string(margin, ' ');
        for (std::size_t column = 0; column < columns; ++column) {
            text += fmt::format("{:>{}}", label(1, column), width + 2);
        }
    }
    for (std::size_t row = 0; row < rows; ++row) {
        text += fmt::format("\n{:>{}}", label(0, row), margin);
        for (std::size_t column = 0; column < columns; ++column) {
            const auto at = array.fortranOrder ? column * rows + row : row * columns + column;
            text += fmt::format("{:>{}}", array.values.at(at), width + 2);
        }
    }
    return text;
}

std::string formatThreads(const std::vector<ThreadGroup>& threads) {
    std::vector<std::string> lines;
    lines.reserve(threads.size());
    for (const auto& thread : threads) {
        lines.push_back(fmt::format("{} {}  {}{}", thread.selected ? '*' : ' ', thread.threads,
                                    describe(thread.frames.front().place), thread.helper ? " (helper)" : ""));
    }
    return join(lines, "\n");
}

std::string formatCause(const std::optional<std::string>& cause, const std::optional<std::string>& signal,
                        std::optional<int> code) {
    const std::map<std::string, std::string> words = {
        {"abort", "Call to abort"},          {"assert", "Failed assertion"},
        {"exception", "Uncaught exception"}, {"mpi-error", "Fatal MPI error"},
        {"runtime-error", "Run-time error"}, {"error-stop", "Error stop"},
        {"sanitizer", "Sanitizer report"},   {"exit", "Exit before MPI_Finalize"}};
    if (!cause) {
        return signal.value_or("");
    }
    return (words.contains(*cause) ? words.at(*cause) : *cause) + (signal ? " (" + *signal + ')' : "") +
           (code ? fmt::format(" with code {}", *code) : "");
}

std::string formatOtherThreads(const Answers& stacks) {
    std::map<std::pair<int, std::string>, Merger<Answer>> byThreads;
    for (const auto& [ranks, answer] : stacks) {
        for (const auto& group : answer.threads.value_or(std::vector<ThreadGroup>())) {
            const auto first = RankSet::parse(group.threads).value_or(RankSet(Rank{})).front();
            byThreads[{first.value, group.threads}].add(ranks, {.frames = group.frames});
        }
    }
    std::string text;
    for (auto& [threads, merger] : byThreads) {
        text += fmt::format("Thread{} {}:\n{}", parseInt(threads.second) ? "" : "s", threads.second,
                            formatStacks(merger.take()));
    }
    return text;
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

std::string formatSummary(const event::CommandResult& result) {
    if (result.statistics && ranksOf(result.groups.value_or(Answers())).size() > 1) {
        return "In all: " + formatStatistics(*result.statistics) + '\n';
    }
    if (!result.comparison) {
        return "";
    }
    const Comparison& comparison = *result.comparison;
    std::string text;
    if (comparison.min && comparison.max && comparison.mean) {
        text = fmt::format("min {}, max {}, mean {}\nBy rank: {}\n", *comparison.min, *comparison.max,
                           *comparison.mean, comparison.sparkline.value_or(""));
    }
    for (const auto& [ranks, why] : comparison.odd) {
        text += fmt::format("Odd: {} ({})\n", ranks.describe(),
                            why.value == "differs" ? "unlike the rest" : why.value.value_or(""));
    }
    return text + (comparison.odd.empty() ? "No rank stands out.\n" : "");
}

} // namespace rankdbg
