#include "session/commands/commands.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <limits>

namespace rankdbg::session::commands {
namespace {

constexpr int linesShown = 10;

Result<SourceText> around(const Engine& engine, const std::string& path, int line) {
    const int first = std::max(1, line - linesShown / 2);
    return engine.sources.read(path, first, first + linesShown - 1);
}

CommandResult excerpt(Engine& engine, const Result<SourceText>& source) {
    if (!source) {
        return failed(source.error());
    }
    engine.listed = *source;
    return {.sources = {{*source}}};
}

// The source at each place where the ranks are.
Task<CommandResult> listPlaces(Call call) {
    constexpr std::size_t mostPlaces = 5;
    Engine& engine = call.engine;
    const command::SelectFrame current;
    auto places = (co_await askStopped(call, current)).groups;
    if (const auto live = call.ranks & engine.table.live();
        !live.empty()) { // it may have loaded more since its start
        const wire::Query libraries = wire::query::ListLibraries{};
        engine.sources.addLibraries((co_await engine.nodes.ask(RankSet(live.front()), libraries)).names);
    }
    engine.sources.present(places);
    Merger<Answer> merger;
    for (auto& [ranks, answer] : places) {
        answer.level.reset();
        merger.add(ranks, std::move(answer));
    }
    CommandResult result{.groups = Answers(), .sources = std::vector<SourceText>()};
    RankSet unlisted;
    for (const auto& [ranks, answer] : merger.take()) {
        const Place& place = answer.place;
        auto source =
            place.path && place.line
                ? around(engine, *place.path, *place.line)
                : fail(answer.error.value_or("This frame has no debug information. Compile it with -g."));
        if (!source) {
            result.groups->push_back({ranks, Answer::failure(source.error().message)});
        } else if (result.sources->size() == mostPlaces) {
            unlisted |= ranks;
        } else {
            source->ranks = ranks;
            source->line = place.line;
            result.sources->push_back(std::move(*source));
        }
    }
    if (!unlisted.empty()) {
        result.message = fmt::format("Not shown: {}. Use `on SET list`.", unlisted.describe());
    }
    result.ok = !result.sources->empty();
    if (result.ok && !call.chosen) {
        engine.listed = result.sources->front();
    }
    co_return result;
}

Task<Result<Place>> locate(Call call, std::string location) {
    const auto live = call.ranks & call.engine.table.live();
    if (live.empty()) {
        co_return fail("No rank in focus is left to look that up in.");
    }
    const wire::Query query = wire::query::Locate{std::move(location)};
    const auto found = (co_await call.engine.nodes.ask(RankSet(live.front()), query)).groups;
    if (found.empty() || found.front().value.error) {
        co_return fail(found.empty() ? "The rank is gone." : *found.front().value.error);
    }
    co_return found.front().value.place;
}

} // namespace

std::string locationOf(const std::string& file, int line) {
    const bool plain = file.find_first_of(" \t:,'()") == std::string::npos;
    return fmt::format("{0}{1}{0}:{2}", plain ? "" : "\"", file, line);
}

Task<Result<Place>> currentPlace(Call call) {
    const auto& table = call.engine.table;
    Place place;
    if (const auto stopped = call.ranks & table.in(RankState::Stopped); !stopped.empty()) {
        const wire::Query query = command::SelectFrame{};
        const auto found = (co_await call.engine.nodes.ask(RankSet(stopped.front()), query)).groups;
        place = found.empty() ? place : found.front().value.place;
    } else {
        for (const auto& [ranks, stop] : table.lastStops()) {
            place = ranks.contains(call.ranks.front()) ? stop.place : place;
        }
    }
    if (!place.path || !place.line) {
        co_return fail("There is no current source file. Write FILE:LINE or a function's name.");
    }
    co_return place;
}

Task<Result<std::string>> resolveLocation(Call call, std::optional<std::string> location) {
    const auto text = location.value_or("+0");
    const bool relative = text.starts_with('+') || text.starts_with('-');
    const auto number = parseInt(std::string_view(text).substr(text.starts_with('+') ? 1 : 0));
    if (!number) {
        // The window and editors name a file where it is today.
        const auto colon = text.rfind(':');
        const auto line = colon == std::string::npos ? std::nullopt : parseInt(text.substr(colon + 1));
        const std::size_t quotes = text.starts_with('"') || text.starts_with('\'') ? 1 : 0;
        if (!line || colon <= 2 * quotes) {
            co_return text;
        }
        const auto file = text.substr(quotes, colon - 2 * quotes);
        const auto built = co_await pathInBuild(call, file);
        co_return built == file ? text : locationOf(built, *line);
    }
    // As in GDB, a bare number is a line of the file that was listed last.
    if (call.engine.listed && !relative) {
        const auto file = co_await pathInBuild(call, call.engine.listed->path);
        co_return locationOf(file, *number);
    }
    const auto place = co_await currentPlace(call);
    co_return place.map(
        [&](const Place& here) { return locationOf(*here.path, (relative ? *here.line : 0) + *number); });
}

Task<CommandResult> execute(Call call, command::List command) {
    Engine& engine = call.engine;
    if (!command.location && engine.listed && !call.chosen) {
        const int next = engine.listed->firstLine + static_cast<int>(engine.listed->lines.size());
        co_return excerpt(engine, engine.sources.read(engine.listed->path, next, next + linesShown - 1));
    }
    if (!command.location) {
        co_return co_await listPlaces(call);
    }
    const auto comma = command.location->rfind(',');
    const auto last =
        comma == std::string::npos ? std::nullopt : parseInt(trim(command.location->substr(comma + 1)));
    const auto location =
        co_await resolveLocation(call, command.location->substr(0, last ? comma : std::string::npos));
    if (!location) {
        co_return failed(location.error());
    }
    // GDB moves a line to the next one with code, and knows none past the last: ask it for the file alone.
    const auto colon = location->rfind(':');
    const auto line = colon == std::string::npos ? std::nullopt : parseInt(location->substr(colon + 1));
    const auto asked = line ? location->substr(0, colon) + ":1" : *location;
    const auto place = co_await locate(call, asked);
    if (!place) {
        co_return failed(place.error());
    }
    const int first = line.value_or(*place->line);
    co_return excerpt(engine, last ? engine.sources.read(*place->path, first, *last)
                                   : around(engine, *place->path, first));
}

Task<CommandResult> execute(Call call, command::ReadSource command) {
    auto source = call.engine.sources.read(command.path, 1, std::numeric_limits<int>::max());
    CommandResult result = source ? CommandResult() : failed(source.error());
    if (source) {
        if (source->changed) {
            result.message =
                fmt::format("{} is newer than {}, so its lines may not match the code that runs.",
                            baseName(source->path), call.engine.sources.builtInto(source->path));
        }
        result.sources.emplace().push_back(std::move(*source));
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::ListSources command) {
    // One rank for each place: ranks of different programs stand in different places.
    RankSet asked;
    for (const auto& [ranks, stop] : call.engine.table.lastStops()) {
        const auto live = ranks & call.ranks & call.engine.table.live();
        asked |= live.empty() || asked.size() >= 8 ? RankSet() : RankSet(live.front());
    }
    CommandResult result;
    result.names = (co_await call.engine.nodes.ask(asked, command)).names;
    std::erase_if(*result.names, [](const std::string& path) {
        return path.ends_with('>') || path.starts_with("/usr/include/") || path.starts_with("/usr/lib/");
    });
    for (auto& path : *result.names) {
        path = call.engine.sources.find(path);
    }
    co_return result;
}

} // namespace rankdbg::session::commands
