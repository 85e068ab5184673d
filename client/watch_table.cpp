#include "client/watch_table.hpp"

#include "base/numbers.hpp"
#include "present/comparison.hpp"
#include "present/format.hpp"

#include <cmath>
#include <set>
#include <unordered_map>

namespace rankdbg::client {
namespace {

void addBars(WatchColumn& column, const std::vector<Rank>& ranks) {
    constexpr std::size_t mostBars = 48;
    const auto run = (ranks.size() + mostBars - 1) / mostBars;
    const auto mean = static_cast<double>(parseNumber(column.comparison.mean.value_or("")).value_or(0));
    for (std::size_t first = 0; first < ranks.size(); first += run) {
        WatchBar bar{ranks[first]};
        std::pair furthest{false, -1.0};
        for (auto at = first; at < std::min(first + run, ranks.size()); ++at) {
            const auto* value = column.at(ranks[at]);
            if (value == nullptr || value->failed) {
                continue;
            }
            const bool finite = value->number && std::isfinite(*value->number);
            const std::pair distance{column.odd.contains(ranks[at]),
                                     finite ? std::abs(*value->number - mean) : 0};
            if (distance > furthest) {
                furthest = distance;
                const double range = column.most - column.least;
                const double flat = distance.first ? 1 : 0.4;
                bar = {ranks[at], finite && range > 0 ? (*value->number - column.least) / range : flat, true,
                       distance.first};
            }
        }
        column.bars.push_back(bar);
    }
}

} // namespace

int spanOf(const RankSet& ranks) {
    return ranks.empty() ? 0 : ranks.ranges().back().last + 1;
}

std::vector<RankSet> ranksByClass(const std::vector<int>& classOf, std::size_t classes) {
    std::vector<std::vector<RankSet::Range>> ranges(classes);
    for (int rank = 0; rank < std::ssize(classOf); ++rank) {
        if (classOf[rank] < 0) {
            continue;
        }
        auto& own = ranges[classOf[rank]];
        if (!own.empty() && own.back().last == rank - 1) {
            own.back().last = rank;
        } else {
            own.push_back({rank, rank});
        }
    }
    std::vector<RankSet> sets;
    sets.reserve(classes);
    for (auto& own : ranges) {
        sets.push_back(RankSet::fromRanges(std::move(own)));
    }
    return sets;
}

template <class T>
std::shared_ptr<const T> WatchTableBuilder::share(T value) const {
    if (!dispose_) {
        return std::make_shared<const T>(std::move(value));
    }
    return {new T(std::move(value)),
            [dispose = dispose_](const T* done) { dispose([done] { delete done; }); }};
}

std::shared_ptr<const WatchTable> WatchTableBuilder::apply(const Event& event) {
    bool differs = false;
    std::visit(Overloaded{[&](const event::Ready& ready) {
                              watches_.clear();
                              running_ = {};
                              ranks_ = ready.ranks;
                              stopOf_.assign(spanOf(ranks_), 0);
                              differs = true;
                          },
                          [&](const event::Running& running) {
                              running_ |= running.ranks;
                              ++resumes_;
                              for (const Rank rank : (running.ranks & ranks_).list()) {
                                  stopOf_[rank.value] = resumes_;
                              }
                              for (auto& [number, watch] : watches_) {
                                  watch.current -= running.ranks;
                              }
                          },
                          [&](const event::Stopped& stopped) { running_ -= stopped.ranks; },
                          [&](const event::Settings& settings) {
                              differs = 0 < std::erase_if(watches_, [&](const auto& watch) {
                                            return std::ranges::count(settings.watches, watch.first) == 0;
                                        });
                          },
                          [&](const event::Watch& news) {
                              differs = news.number != WatchId{0};
                              if (differs) {
                                  update(news);
                              }
                          },
                          [](const auto&) {}},
               event);
    return differs ? table() : nullptr;
}

void WatchTableBuilder::update(const event::Watch& news) {
    auto& watch = watches_[news.number];
    watch.now.resize(spanOf(ranks_));
    watch.before.resize(watch.now.size());
    std::vector<RankSet::Range> read;
    for (const auto& [ranks, answer] : news.groups) {
        const bool cut = answer && answer->cut.value_or(false);
        const Reading reading{(answer ? answer->value : answer.error().message) + (cut ? "…" : ""), true,
                              !answer, cut, answer && answer->expandable.value_or(false)};
        // "It is running" must not replace the last value.
        const auto taken = (reading.failed ? ranks - running_ : ranks) & ranks_;
        for (const Rank rank : taken.list()) {
            if (!watch.current.contains(rank)) {
                watch.before[rank.value] = std::move(watch.now[rank.value]);
            }
            watch.now[rank.value] = reading;
            watch.now[rank.value].stop = stopOf_[rank.value];
        }
        read.insert(read.end(), taken.ranges().begin(), taken.ranges().end());
    }
    watch.current |= RankSet::fromRanges(std::move(read));
    auto column = columnOf(watch, news.format.has_value());
    column.request = {news.expression, news.format, news.calls.value_or(false)};
    column.number = news.number;
    column.expression = titleOf(news);
    watch.column = share(std::move(column));
}

Groups<Label> WatchTableBuilder::oddAtEachStop(const Watch& watch, bool hexadecimal) {
    std::map<int, Merger<Result<ValueText>>> byStop;
    for (int rank = 0; rank < std::ssize(watch.now); ++rank) {
        if (const auto& now = watch.now[rank]; now.known && !now.failed && !now.cut) {
            byStop[now.stop].add(RankSet(Rank{rank}), ValueText{now.text});
        }
    }
    Merger<Label> odd;
    for (auto& [stop, values] : byStop) {
        odd.add(compareRanks(values.take(), hexadecimal).odd);
    }
    return odd.take();
}

WatchColumn WatchTableBuilder::columnOf(const Watch& watch, bool hexadecimal) const {
    constexpr std::size_t mostFew = 64;
    std::set<int> stops;
    WatchColumn column{.valueOf = std::vector(watch.now.size(), -1),
                       .changed = std::vector(watch.now.size(), false)};
    std::unordered_map<std::string_view, int> seen;
    std::vector<bool> comparable;
    for (std::size_t rank = 0; rank < watch.now.size(); ++rank) {
        const auto& now = watch.now[rank];
        const auto& before = watch.before[rank];
        if (!now.known) {
            continue;
        }
        stops.insert(now.stop);
        // Values that merely begin alike are not equal.
        const auto next = static_cast<int>(column.values.size());
        const int index = now.cut ? next : seen.try_emplace(now.text, next).first->second;
        if (index == next) {
            const auto number = now.failed ? std::nullopt : parseNumber(now.text);
            column.values.push_back({now.text, now.failed,
                                     number ? std::optional(static_cast<double>(*number)) : std::nullopt, 0,
                                     now.expandable});
            comparable.push_back(!now.failed && !now.cut);
        }
        ++column.values[index].count;
        column.valueOf[rank] = index;
        column.changed[rank] = before.known && !before.failed && !now.failed && before.text != now.text;
    }
    Answers<ValueText> groups;
    groups.reserve(column.values.size());
    auto sets = ranksByClass(column.valueOf, column.values.size());
    for (std::size_t index = 0; index < sets.size(); ++index) {
        if (const auto& value = column.values[index]; sets.size() <= mostFew) {
            column.few.push_back(
                {sets[index], value.failed ? Result<ValueText>(fail(value.text)) : ValueText{value.text}});
        }
        if (comparable[index]) {
            groups.push_back({std::move(sets[index]), ValueText{column.values[index].text}});
        }
    }
    column.comparison = compareRanks(groups, hexadecimal);
    if (stops.size() > 1) {
        column.comparison.odd = oddAtEachStop(watch, hexadecimal);
    }
    column.odd = ranksOf(column.comparison.odd);
    column.least = static_cast<double>(parseNumber(column.comparison.min.value_or("")).value_or(0));
    column.most = static_cast<double>(parseNumber(column.comparison.max.value_or("")).value_or(0));
    addBars(column, ranks_.list());
    return column;
}

std::shared_ptr<const WatchTable> WatchTableBuilder::table() const {
    WatchTable table;
    const auto ranks = ranks_.list();
    std::vector<int> classOf(spanOf(ranks_), -1);
    for (const Rank rank : ranks) {
        classOf[rank.value] = 0;
    }
    std::size_t classes = ranks.empty() ? 0 : 1;
    for (const auto& [number, watch] : watches_) { // each column splits the classes further
        table.columns.push_back(watch.column);
        std::unordered_map<std::int64_t, int> split;
        for (const Rank rank : ranks) {
            const auto both = std::int64_t{classOf[rank.value]} * (RankSet::maxRanks + 1) +
                              watch.column->valueOf[rank.value] + 1;
            classOf[rank.value] = split.try_emplace(both, static_cast<int>(split.size())).first->second;
        }
        classes = split.size();
    }
    table.merged = ranksByClass(classOf, classes);
    return share(std::move(table));
}

} // namespace rankdbg::client
