// The wait-for graph: a box for each group of ranks, and an arrow to each group that it waits for.

#include "cli/report/html.hpp"

#include <cmath>
#include <fmt/core.h>
#include <numbers>

namespace rankdbg::cli::report::html {
namespace {

constexpr double boxWidth = 190;
constexpr double boxHeight = 58;
constexpr std::size_t mostBoxes = 10;

struct Point {
    double x = 0;
    double y = 0;
};

std::string shortened(std::string text) {
    constexpr std::size_t longest = 26;
    return text.size() <= longest ? std::move(text) : text.substr(0, longest - 3) + "...";
}

Markup box(Point centre, const Group<Situation>& group) {
    const auto& [ranks, situation] = group;
    const Place& place = situation.place;
    const auto text = [&](const char* name, double down, const std::string& words) {
        return tagWith(name, {{"x", centre.x}, {"y", centre.y + down}}, shortened(words));
    };
    return tag(situation.stuck ? "g.stuck" : "g",
               tag("title", situation.text) +
                   tagWith("rect", {{"x", centre.x - boxWidth / 2},
                                    {"y", centre.y - boxHeight / 2},
                                    {"width", boxWidth},
                                    {"height", boxHeight},
                                    {"rx", 6.0}}) +
                   text("text.who", -12, ranks.describe()) +
                   text("text", 4, situation.call.value_or("not in MPI")) +
                   text("text.where", 20,
                        place.line ? fmt::format("{}:{}", place.file.value_or(""), *place.line) : ""));
}

// Where the way from a box's centre towards a point leaves the box.
Point border(Point centre, Point towards) {
    const double dx = towards.x - centre.x;
    const double dy = towards.y - centre.y;
    const double part = 1 / std::max(std::abs(dx) / (boxWidth / 2 + 3), std::abs(dy) / (boxHeight / 2 + 3));
    return {centre.x + dx * part, centre.y + dy * part};
}

Markup arrow(const std::string& path) {
    return tagWith("path.arrow", {{"d", path}, {"marker-end", "url(#head)"}});
}

// Bent, so that two groups that wait for each other have two arrows.
Markup arrow(Point from, Point to) {
    const double bend = 34 / std::hypot(to.x - from.x, to.y - from.y);
    const Point middle{(from.x + to.x) / 2 + (to.y - from.y) * bend,
                       (from.y + to.y) / 2 - (to.x - from.x) * bend};
    const auto start = border(from, middle);
    const auto end = border(to, middle);
    return arrow(fmt::format("M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}", start.x, start.y, middle.x,
                             middle.y, end.x, end.y));
}

} // namespace

Markup waitGraph(const event::Diagnosis& diagnosis) {
    auto groups = diagnosis.groups;
    RankSet awaited;
    for (const auto& [ranks, situation] : groups) {
        awaited |= situation.waitsFor.value_or(RankSet());
    }
    if (awaited.empty()) {
        return {};
    }
    std::erase_if(
        groups, [&](const auto& group) { return !group.value.waitsFor && !group.ranks.intersects(awaited); });
    std::ranges::stable_partition(groups, [&](const auto& group) { return group.ranks.intersects(awaited); });
    const auto leftOut = groups.size() - std::min(groups.size(), mostBoxes);
    groups.resize(groups.size() - leftOut);

    const auto count = static_cast<double>(groups.size());
    const Point radius{count < 2 ? 0 : 130 + 30 * count, count < 3 ? 0 : 30 + 20 * count};
    const Point centre{radius.x + boxWidth / 2 + 4, radius.y + boxHeight / 2 + 32};
    std::vector<Point> places;
    Markup boxes;
    for (const auto& group : groups) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(places.size()) / count;
        places.push_back({centre.x - radius.x * std::cos(angle), centre.y - radius.y * std::sin(angle)});
        boxes += box(places.back(), group);
    }
    Markup arrows;
    for (std::size_t from = 0; from < groups.size(); ++from) {
        for (std::size_t to = 0; to < groups.size(); ++to) {
            if (groups[from].value.waitsFor.value_or(RankSet()).intersects(groups[to].ranks)) {
                arrows += from != to ? arrow(places[from], places[to])
                                     : arrow(fmt::format("M{:.0f} {:.0f}c-8 -34 48 -34 40 -3",
                                                         places[to].x - 20, places[to].y - boxHeight / 2));
            }
        }
    }
    const auto head = Markup::trusted(
        R"(<marker id="head" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" markerHeight="7" orient="auto">)"
        R"(<path d="M0 0L10 5L0 10z"></path></marker>)");
    const Point size{2 * centre.x, 2 * centre.y - 20};
    return tagWith("svg.graph",
                   {{"width", size.x},
                    {"viewBox", fmt::format("0 0 {:.0f} {:.0f}", size.x, size.y)},
                    {"role", "img"}},
                   head + arrows + boxes) +
           (leftOut == 0 ? Markup()
                         : tag("p.faint", fmt::format("{} more groups are only in the text.", leftOut)));
}

} // namespace rankdbg::cli::report::html
