#include "present/format_data.hpp"

#include "base/text.hpp"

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
    ranges.reserve(array.shape.size());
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

std::string formatComparison(const Comparison& comparison) {
    std::string text;
    if (comparison.min && comparison.max && comparison.mean) {
        text = fmt::format("min {}, max {}, mean {}\nBy rank: {}\n", *comparison.min, *comparison.max,
                           *comparison.mean, comparison.sparkline.value_or(""));
    }
    for (const auto& [ranks, why] : comparison.odd) {
        text += fmt::format("Odd: {} ({})\n", ranks.describe(),
                            why.value == "differs" ? "unlike the rest" : why.value);
    }
    if (comparison.leftOut) {
        return text +
               fmt::format("{}This leaves out {}, whose values are missing or cut.\n",
                           comparison.odd.empty() ? "None of the ranks that were compared stands out. " : "",
                           comparison.leftOut->describe());
    }
    return text + (comparison.odd.empty() ? "No rank stands out.\n" : "");
}

std::optional<std::string> loggedPart(const std::string& logged, const std::vector<std::string>& expressions,
                                      std::size_t index) {
    const auto text = ", " + logged;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= index; ++i) {
        const auto label = ", " + expressions[i] + " = ";
        start = text.find(label, start);
        if (start == std::string::npos) {
            return std::nullopt;
        }
        start += label.size();
    }
    const auto end = index + 1 < expressions.size() ? text.find(", " + expressions[index + 1] + " = ", start)
                                                    : std::string::npos;
    return text.substr(start, end - start);
}

} // namespace rankdbg
