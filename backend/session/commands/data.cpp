#include "session/commands/commands.hpp"

#include "base/numbers.hpp"
#include "io/streams.hpp"
#include "present/comparison.hpp"
#include "session/data/array_file.hpp"

#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// u.npy becomes u.3.npy, unless the name has $rank in it or there is just one rank.
std::string fileFor(std::string name, Rank rank, bool several) {
    constexpr std::string_view variable = "$rank";
    const auto number = std::to_string(rank.value);
    if (const auto at = name.find(variable); at != std::string::npos) {
        return name.replace(at, variable.size(), number);
    }
    return several ? name.insert(name.rfind('.'), '.' + number) : name;
}

// In pieces, so that no message and no process holds the whole array. The file is made at the first.
Task<Result<>> dumpRank(Call call, std::string expression, std::string path, io::Fd& file) {
    constexpr std::int64_t piece = 131072;
    const bool csv = path.ends_with(".csv");
    for (std::int64_t first = 0;; first += piece) {
        const wire::query::ReadArray query{expression, first, piece, csv};
        const auto groups = (co_await askStopped(call, query)).groups;
        if (groups.empty() || !groups.front().value) {
            co_return fail(groups.empty() ? Error{"The rank did not answer.", ErrorKind::Lost}
                                          : groups.front().value.error());
        }
        const auto& [array, bytes] = *groups.front().value;
        if (csv && array.shape.size() > 2) {
            co_return fail(ErrorKind::Invalid,
                           fmt::format("CSV holds two dimensions, not {}. Use .npy.", array.shape.size()));
        }
        if (first == 0) {
            file.reset(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
        }
        const auto text = csv ? csvText(array, first, bytes) : (first == 0 ? npyHeader(array) : "") + bytes;
        if (!file || !io::writeAll(file.get(), text)) {
            co_return fail(ErrorKind::File, fmt::format("Cannot write {}: {}.", path, std::strerror(errno)));
        }
        if (bytes.size() < piece * sizeOfNumber(array.dtype)) {
            co_return Result<>();
        }
    }
}

} // namespace

Execution<command::Assign> execute(Call call, command::Assign command) {
    const command::Print print{.expression = command.expression, .history = false};
    auto response = co_await execute(call, print);
    if (response && response->ok) {
        co_await refreshWatches(call);
    }
    co_return response;
}

Execution<command::Compare> execute(Call call, command::Compare command) {
    if (auto arrays = co_await compareArrays(call, command.expression)) {
        co_return respond(std::move(*arrays));
    }
    const wire::query::Evaluate query{.expression = command.expression, .calls = true};
    auto findings = co_await askStopped(call, query);
    const auto values = co_await withAdvice(call, std::move(findings.groups));
    // Every rank's value is compared, however few are listed.
    wire::ValueMerger listed;
    listed.add(values.reply.groups);
    auto reply = compared(listed.take(call.engine.options.mostValues));
    if (reply.comparison) {
        reply.comparison = compareRanks(values.reply.groups);
    }
    co_return Response<reply::Compared>{reply, values.ok, {}, values.message};
}

Execution<command::Stats> execute(Call call, command::Stats command) {
    const auto groups = (co_await askStopped(call, command)).groups;
    co_return respond(
        reply::Summaries{groups, combineStatistics(groups),
                         anyAnswered(groups) ? unlessEmpty(ranksOf(errorsIn(groups))) : std::nullopt});
}

Execution<command::Dump> execute(Call call, command::Dump command) {
    if (!command.file.ends_with(".npy") && !command.file.ends_with(".csv")) {
        co_return fail(ErrorKind::Invalid,
                       "The file's name must end in .npy or .csv, which chooses its format.");
    }
    Merger<Result<ValueText>> merger;
    for (const Rank rank : call.ranks.list()) {
        const auto path = fileFor(command.file, rank, call.ranks.size() > 1);
        const auto one = call.on(RankSet(rank));
        io::Fd file;
        const auto written = co_await dumpRank(one, command.expression, path, file);
        if (!written && file) {
            ::unlink(path.c_str()); // half an array could be taken for the whole
        }
        merger.add(one.ranks, written.map([&] { return ValueText{path}; }));
    }
    co_return respond(reply::Values{merger.take()});
}

Execution<command::Expand> execute(Call call, command::Expand command) {
    constexpr int most = 1000;
    if (command.first < 0 || command.count < 1 || command.count > most) {
        co_return fail(ErrorKind::Invalid,
                       fmt::format("A page starts at 0 or later, and has 1 to {} parts.", most));
    }
    auto findings = co_await askStopped(call, command);
    auto response = respond(reply::Parts{std::move(findings.groups), std::move(findings.variables)});
    if (response.ok && response.reply.variables.empty()) {
        response.message = command.first == 0 ? "It has no parts." : "It has no more parts.";
    } else if (std::ranges::any_of(response.reply.groups,
                                   [](const auto& group) { return group.value && group.value->cut; })) {
        response.message = fmt::format("`expand --from {} {}` shows more.", command.first + command.count,
                                       command.expression);
    }
    co_return response;
}

Execution<command::Slice> execute(Call call, command::Slice command) {
    constexpr int most = 1 << 20;
    if (command.most < 1 || std::int64_t{command.most} * call.ranks.size() > most) {
        co_return fail(
            ErrorKind::TooLarge,
            fmt::format("A slice has 1 to {} numbers over all its ranks. Choose fewer ranks.", most));
    }
    auto findings = co_await askStopped(call, command);
    co_return respond(reply::Sections{std::move(findings.groups)});
}

} // namespace rankdbg::session::commands
