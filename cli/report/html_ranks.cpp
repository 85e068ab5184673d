// The rank map: a cell for each rank, by host, coloured by where it is.

#include "cli/report/html.hpp"

#include "present/format.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report::html {
namespace {

constexpr int colours = 6;
constexpr int mostCells = 1024;
constexpr std::size_t mostHosts = 16;
constexpr std::size_t mostRows = 40;

struct Shade {
    RankSet ranks;
    std::string name; // a class of style.css
    std::string text;
};

// The failing ranks first and then the rarest states, since a cell for several ranks takes the first.
std::vector<Shade> shadesOf(const Groups<RankStatus>& merged, const RankSet& failing) {
    Groups<RankStatus> states;
    for (const auto& [ranks, answer] : merged) {
        states.push_back({ranks & failing, answer});
        states.push_back({ranks - failing, answer});
    }
    removeRanks(states, {}); // drops the empty ones
    std::stable_sort(states.begin(), states.end(), [&](const auto& a, const auto& b) {
        return std::pair(!a.ranks.intersects(failing), a.ranks.size()) <
               std::pair(!b.ranks.intersects(failing), b.ranks.size());
    });
    std::vector<Shade> shades;
    int next = 0;
    for (const auto& [ranks, answer] : states) {
        const auto name = ranks.intersects(failing)            ? "failed"
                          : answer.state == RankState::Stopped ? fmt::format("place{}", next++ % colours)
                          : answer.state == RankState::Exited  ? "exited"
                                                               : "running";
        // Most ranks were halted only for the snapshot, which is no news.
        const bool halted = answer.reason == StopReason::Interrupt && !answer.cause && !answer.signal;
        shades.push_back(
            {ranks, name, halted ? "in " + describe(answer.place, answer.inside) : textOf(answer)});
    }
    return shades;
}

Markup cells(const RankSet& ranks, const std::vector<Shade>& shades, std::size_t perCell, bool numbered) {
    const auto list = ranks.list();
    Markup row;
    for (std::size_t first = 0; first < list.size(); first += perCell) {
        const auto last = list[std::min(first + perCell, list.size()) - 1];
        const auto those = RankSet::fromRanges({{list[first].value, last.value}}) & ranks;
        const auto shade =
            std::ranges::find_if(shades, [&](const auto& one) { return one.ranks.intersects(those); });
        if (shade != shades.end()) {
            row += tagWith("span.cell." + shade->name,
                           {{"title", briefly(shade->ranks & those) + ": " + shade->text}},
                           numbered ? those.toString() : "");
        }
    }
    return tag(numbered ? "div.cells.numbered" : "div.cells", row);
}

} // namespace

Markup rankMap(const Report& report, const Groups<RankStatus>& states, const RankSet& failing) {
    const auto all = ranksOf(states);
    if (all.empty()) {
        return {};
    }
    const auto shades = shadesOf(states, failing);
    const auto perCell = static_cast<std::size_t>((all.size() + mostCells - 1) / mostCells);
    auto hosts = report.ready ? report.ready->hosts : Groups<Label>();
    if (hosts.empty() || hosts.size() > mostHosts) {
        hosts = {{all, {.value = perCell > 1 ? fmt::format("{} ranks a cell", perCell) : ""}}};
    }
    Markup map;
    for (const auto& [ranks, host] : hosts) {
        map += tag("tr", tag("th", host.value) + tag("td", cells(ranks, shades, perCell, all.size() <= 256)));
    }
    Markup legend;
    for (std::size_t i = 0; i < std::min(shades.size(), mostRows); ++i) {
        legend += tag("div", tag("span.cell." + shades[i].name) + ranksLabel(shades[i].ranks, failing) +
                                 shades[i].text);
    }
    if (shades.size() > mostRows) {
        legend += tag("div.faint", fmt::format("and {} more places", shades.size() - mostRows));
    }
    return tag("table.map", map) + tag("div.legend", legend);
}

} // namespace rankdbg::cli::report::html
