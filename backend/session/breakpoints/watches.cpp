#include "session/breakpoints/watches.hpp"

#include "base/text.hpp"
#include "session/data/borrowing.hpp"
#include "syntax/commands/memory_format.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

WatchId Watches::add(const std::string& expression, const std::optional<std::string>& format, bool calls) {
    for (auto& [number, known] : watches_) {
        if (known.expression == expression && known.format == format) {
            known.calls = calls;
            return number;
        }
    }
    return watches_.emplace(WatchId{next_++}, Watched{expression, format, calls}).first->first;
}

Result<> Watches::remove(const std::vector<WatchId>& numbers) {
    for (const auto number : numbers) {
        if (number.value == 0) {
            return fail(ErrorKind::Invalid, "$rank is always watched.");
        }
        if (!watches_.contains(number)) {
            return fail(ErrorKind::NotFound,
                        fmt::format("There is no watch {}. `display` lists them.", number.value));
        }
    }
    std::erase_if(watches_, [&](const auto& watch) {
        return numbers.empty() ? watch.first.value != 0
                               : std::ranges::find(numbers, watch.first) != numbers.end();
    });
    return {};
}

std::vector<WatchId> Watches::numbers() const {
    std::vector<WatchId> numbers;
    numbers.reserve(watches_.size());
    for (const auto& [number, expression] : watches_) {
        numbers.push_back(number);
    }
    return numbers;
}

Task<Answers<ValueText>> Watches::evaluate(Watched watched, RankSet ranks) {
    const auto& [expression, format, calls] = watched;
    if (expression == "$rank" && !format) {
        co_return *knownValue(expression, ranks, 0, {}, mostValues_);
    }
    auto options = nodes_.background();
    options.mostValues = mostValues_;
    if (!format || isValueFormat(*format)) {
        const wire::query::Evaluate query{.expression = expression, .format = format, .calls = calls};
        co_return (co_await askToEvaluate(nodes_, ranks, query, options)).groups;
    }
    const auto memory = parseMemoryFormat(*format).value_or(MemoryFormat()).after({});
    const wire::query::Listing query{command::Examine{expression, memory.text()}, true};
    co_return (co_await nodes_.ask(ranks, query, options)).groups;
}

Task<> Watches::show(RankSet ranks) {
    if (ranks.empty()) {
        co_return;
    }
    const auto values = co_await read(std::move(ranks));
    for (const auto& watch : values) {
        emit_(watch);
    }
}

Task<std::vector<event::Watch>> Watches::read(RankSet ranks) {
    std::vector<std::pair<event::Watch, Task<Answers<ValueText>>>> asked;
    asked.reserve(watches_.size());
    for (const auto& [number, watched] : watches_) {
        asked.emplace_back(watched.eventFor(number), evaluate(watched, ranks));
    }
    std::vector<event::Watch> values;
    for (auto& [watch, answers] : asked) {
        watch.groups = co_await answers;
        values.push_back(std::move(watch));
    }
    co_return values;
}

Task<Answers<ValueText>> Watches::showOne(WatchId number, RankSet ranks) {
    const auto watched = watches_.at(number);
    auto watch = watched.eventFor(number);
    watch.groups = co_await evaluate(watched, ranks);
    emit_(watch);
    co_return watch.groups;
}

std::optional<Answers<ValueText>> knownValue(std::string_view expression, const RankSet& ranks, int size,
                                             const Groups<Label>& hosts,
                                             std::optional<std::size_t> mostValues) {
    expression = trim(expression);
    Answers<ValueText> groups;
    if (expression == "$rank") {
        const auto all = ranks.list();
        const auto shown = mostValues && all.size() > *mostValues
                               ? std::min(*mostValues - 1, wire::shownInSummary)
                               : all.size();
        groups.reserve(shown + 1);
        for (std::size_t i = 0; i < shown; ++i) {
            groups.push_back({RankSet(all[i]), ValueText{std::to_string(all[i].value)}});
        }
        if (shown < all.size()) {
            groups.push_back(wire::restOfSummary(
                ranks - ranksOf(groups), all.size() - shown,
                std::pair(std::to_string(all[shown].value), std::to_string(all.back().value))));
        }
    } else if (expression == "$size") {
        groups = {{ranks, ValueText{std::to_string(size)}}};
    } else if (expression == "$host") {
        for (const auto& [those, host] : onlyRanks(hosts, ranks)) {
            groups.push_back({those, ValueText{host.value}});
        }
    } else {
        return std::nullopt;
    }
    return groups;
}

} // namespace rankdbg::session
