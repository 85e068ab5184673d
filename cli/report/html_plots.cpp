// Small plots. A value that is not finite is a red bar over the whole height.

#include "cli/report/html.hpp"

#include "base/numbers.hpp"

#include <cmath>
#include <fmt/core.h>

namespace rankdbg::cli::report::html {
namespace {

constexpr double labelRoom = 74;

struct Scale {
    long double least = HUGE_VALL;
    long double most = -HUGE_VALL;

    void include(long double number) {
        if (std::isfinite(number)) {
            least = std::min(least, number);
            most = std::max(most, number);
        }
    }
    // From 0 to 1.
    [[nodiscard]] double of(long double number) const {
        return most > least ? static_cast<double>((number - least) / (most - least)) : 0.5;
    }
};

Groups<long double> numbersOf(const Answers<ValueText>& groups) {
    Groups<long double> numbers;
    for (const auto& [ranks, answer] : groups) {
        if (const auto number = parseNumber(answer ? answer->value : "")) {
            numbers.push_back({ranks, *number});
        }
    }
    return numbers;
}

Markup bar(const char* name, double x, double y, double width, double height, const std::string& tip) {
    return tagWith(name, {{"x", x}, {"y", y}, {"width", width}, {"height", height}}, tag("title", tip));
}

Markup label(double x, double y, const std::string& text, const char* name = "text") {
    return tagWith(name, {{"x", x}, {"y", y}}, text);
}

Markup plot(double width, double height, double below, const Scale& scale, const Markup& content) {
    const auto bounds = scale.most < scale.least
                            ? Markup()
                            : label(width + 5, 9, fmt::format("{:.4g}", scale.most)) +
                                  label(width + 5, height, fmt::format("{:.4g}", scale.least));
    return tagWith("svg.plot", {{"width", width + labelRoom}, {"height", height + below}, {"role", "img"}},
                   content + bounds);
}

} // namespace

Markup plotByRank(const Answers<ValueText>& groups) {
    constexpr double width = 160;
    constexpr double height = 24;
    constexpr std::size_t mostBars = 80;
    const auto numbers = numbersOf(groups);
    if (numbers.size() < 2) {
        return {};
    }
    Scale scale;
    std::map<Rank, long double> byRank;
    for (const auto& [ranks, number] : numbers) {
        scale.include(number);
        for (const Rank rank : ranks.list()) {
            byRank[rank] = number;
        }
    }
    const std::vector<std::pair<Rank, long double>> samples(byRank.begin(), byRank.end());
    double mean = 0;
    for (const auto& [rank, number] : samples) {
        mean += std::isfinite(number) ? scale.of(number) / static_cast<double>(samples.size()) : 0;
    }
    // A bar for several ranks shows the one that lies furthest from the mean.
    const auto oddness = [&](const auto& sample) {
        return std::isfinite(sample.second) ? std::abs(scale.of(sample.second) - mean) : 2;
    };
    const auto run = (samples.size() + mostBars - 1) / mostBars;
    const double step = width * static_cast<double>(run) / static_cast<double>(samples.size() + run - 1);
    Markup bars;
    double x = 0;
    for (auto first = samples.begin(); first != samples.end(); x += step) {
        const auto end = first + std::min(static_cast<std::ptrdiff_t>(run), samples.end() - first);
        const auto [rank, number] = *std::ranges::max_element(std::exchange(first, end), end, {}, oddness);
        const double tall = std::isfinite(number) ? 3 + (height - 3) * scale.of(number) : height;
        bars += bar(std::isfinite(number) ? "rect" : "rect.failed", x, height - tall, step * 0.8, tall,
                    fmt::format("rank {}: {:.6g}", rank.value, number));
    }
    return plot(width, height, 1, scale, bars);
}

Markup plotOverTime(const Series& series, std::string_view unit) {
    constexpr double width = 300;
    constexpr double height = 64;
    constexpr int mostLines = 12;
    Scale scale;
    Scale time;
    RankSet ranks;
    for (const auto& [when, groups] : series) {
        for (const auto& [those, number] : numbersOf(groups)) {
            scale.include(number);
            time.include(when);
            ranks |= those;
        }
    }
    if (time.most <= time.least) {
        return {};
    }
    std::map<std::string, std::string> lines; // one for each rank, or else the least and the greatest
    Markup marks;
    for (const auto& [when, groups] : series) {
        const double x = 2 + (width - 4) * time.of(when);
        const auto point = [&](long double number) {
            return fmt::format("{:.1f},{:.1f} ", x, height - 2 - (height - 4) * scale.of(number));
        };
        Scale now;
        RankSet notFinite;
        for (const auto& [those, number] : numbersOf(groups)) {
            now.include(number);
            notFinite |= std::isfinite(number) ? RankSet() : those;
            for (const Rank rank :
                 ranks.size() <= mostLines && std::isfinite(number) ? those.list() : std::vector<Rank>()) {
                lines[fmt::format("rank {}", rank.value)] += point(number);
            }
        }
        if (ranks.size() > mostLines && now.least <= now.most) {
            lines["least"] += point(now.least);
            lines["greatest"] += point(now.most);
        }
        if (!notFinite.empty()) {
            marks += bar("rect.failed", x - 1, 0, 2, height,
                         fmt::format("{} {}: NaN or Inf on {}", unit, when, briefly(notFinite)));
        }
    }
    int colour = 0;
    for (const auto& [name, points] : lines) {
        marks +=
            tagWith(fmt::format("polyline.place{}", colour++ % 6), {{"points", points}}, tag("title", name));
    }
    return plot(width, height, 14, scale,
                tagWith("rect.ground", {{"width", width}, {"height", height}}) + marks +
                    label(0, height + 12, fmt::format("{} {:.0f}", unit, time.least)) +
                    label(width, height + 12, fmt::format("{:.0f}", time.most), "text.end"));
}

} // namespace rankdbg::cli::report::html
