#include "session/commands/commands.hpp"

#include "base/system_paths.hpp"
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

Result<Response<reply::Sources>> excerpt(Engine& engine, const Result<SourceText>& source) {
    if (!source) {
        return fail(source.error());
    }
    engine.listed = *source;
    return Response<reply::Sources>{{.sources = {*source}}};
}

// The source at each place where the ranks are.
Execution<command::List> listPlaces(Call call) {
    constexpr std::size_t mostPlaces = 5;
    Engine& engine = call.engine;
    const command::SelectFrame current;
    auto frames = (co_await askStopped(call, current)).groups;
    const wire::query::ListLibraries libraries; // the program may have loaded more since its start
    engine.sources.addLibraries((co_await askOne(call, call.live(), libraries)).names);
    engine.sources.presentAll(frames);
    Merger<Result<Place>> places;
    for (const auto& [ranks, frame] : frames) {
        places.add(ranks, frame.map([](const SelectedFrame& selected) { return selected.place; }));
    }
    Response<reply::Sources> response;
    auto& errors = response.reply.groups.emplace();
    auto& sources = response.reply.sources;
    RankSet unlisted;
    for (const auto& [ranks, place] : places.take()) {
        auto source = place.and_then([&](const Place& here) {
            return here.path && here.line ? around(engine, *here.path, *here.line)
                                          : fail(ErrorKind::NoDebugInfo,
                                                 "This frame has no debug information. Compile it with -g.");
        });
        if (!source) {
            errors.push_back({ranks, fail(source.error())});
        } else if (sources.size() == mostPlaces) {
            unlisted |= ranks;
        } else {
            source->ranks = ranks;
            source->line = place->line;
            sources.push_back(std::move(*source));
        }
    }
    if (!unlisted.empty()) {
        response.message = fmt::format("Not shown: {}. Use `on SET list`.", unlisted.describe());
    }
    response.ok = !sources.empty();
    if (response.ok && !call.chosen) {
        engine.listed = sources.front();
    }
    co_return response;
}

Task<Result<Place>> locate(Call call, std::string location) {
    const auto live = call.live();
    if (live.empty()) {
        co_return fail(ErrorKind::Exited, "No rank in focus is left to look that up in.");
    }
    const wire::query::Locate query{std::move(location)};
    const auto found = (co_await askOne(call, live, query)).groups;
    if (found.empty()) {
        co_return fail(ErrorKind::Lost, "The rank is gone.");
    }
    co_return found.front().value.map([](const CodePlace& named) { return named.place; });
}

} // namespace

Task<Result<Place>> currentPlace(Call call) {
    const auto& table = call.engine.table;
    Place place;
    if (const auto stopped = call.stopped(); !stopped.empty()) {
        const command::SelectFrame query;
        const auto found = (co_await askOne(call, stopped, query)).groups;
        place = anyAnswered(found) ? found.front().value->place : place;
    } else {
        for (const auto& [ranks, stop] : table.lastStops()) {
            place = ranks.contains(call.ranks.front()) ? stop.place : place;
        }
    }
    if (!place.path || !place.line) {
        co_return fail(ErrorKind::NoDebugInfo,
                       "There is no current source file. Write FILE:LINE or a function's name.");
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
        // Unquoted, GDB would take a colon in the name for the end of it. FILE:FUNCTION:LINE means nothing.
        const bool hasColon =
            quotes == 0 && file.find(':') != std::string::npos && file.find("::") == std::string::npos;
        co_return built == file && !hasColon ? text : locationOf(built, *line);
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

Execution<command::List> execute(Call call, command::List command) {
    Engine& engine = call.engine;
    if (!command.location && engine.listed && !call.chosen && call.at == Viewpoint()) {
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
        co_return fail(location.error());
    }
    // GDB moves a line to the next one with code, and knows none past the last: ask it for the file alone.
    const auto colon = location->rfind(':');
    const auto line = colon == std::string::npos ? std::nullopt : parseInt(location->substr(colon + 1));
    const auto asked = line ? location->substr(0, colon) + ":1" : *location;
    const auto place = co_await locate(call, asked);
    if (!place) {
        co_return fail(place.error());
    }
    const int first = line.value_or(*place->line);
    co_return excerpt(engine, last ? engine.sources.read(*place->path, first, *last)
                                   : around(engine, *place->path, first));
}

Execution<command::ReadSource> execute(Call call, command::ReadSource command) {
    auto source = call.engine.sources.read(command.path, 1, std::numeric_limits<int>::max());
    if (!source) {
        co_return fail(source.error());
    }
    Response<reply::Sources> response;
    if (source->changed) {
        response.message = fmt::format("{} is newer than {}, so its lines may not match the code that runs.",
                                       baseName(source->path), call.engine.sources.builtInto(source->path));
    }
    response.reply.sources.push_back(std::move(*source));
    co_return response;
}

Execution<command::ListSources> execute(Call call, command::ListSources command) {
    auto names = (co_await call.engine.nodes.ask(oneRankOfEachPlace(call), command, call.asking())).names;
    std::erase_if(names, [](const std::string& path) { return path.ends_with('>') || isSystemPath(path); });
    for (auto& path : names) {
        path = call.engine.sources.find(path);
    }
    co_return Response<reply::Listing>{{.names = std::move(names)}};
}

} // namespace rankdbg::session::commands
