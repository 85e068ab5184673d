// simulated-session serve RANKS: stands in for `rankdbg serve` with a job of any size, for the window's
// benchmark. No process is debugged. Its answers are as large as a real job's could be: one watch differs
// on every rank, and neighbouring ranks stop in different places, so that their sets do not compress.

#include "api/json.hpp"
#include "base/text.hpp"
#include "syntax/commands/command_parser.hpp"

#include <cmath>
#include <fmt/core.h>
#include <iostream>

namespace rankdbg::bench {
namespace {

using event::CommandResult;

constexpr int ranksPerHost = 128;

void emit(const Event& event) {
    std::cout << encodeEvent(event) << '\n' << std::flush;
}

Place placeAt(int line) {
    return {.function = "solve", .file = "simulated.f90", .line = line, .path = "/simulated.f90"};
}

std::string pathOf(int file) {
    return fmt::format("/src/part_{}/kernel_{}.f90", file / 100, file);
}

// Twenty in each module.
CommandResult symbols(int count, SymbolKind kind) {
    reply::Symbols found;
    for (int number = 0; number < count; ++number) {
        const auto name = fmt::format("v{}", number);
        const auto owner = fmt::format("module_{}", number / 20);
        found.symbols.push_back(
            {name, kind, owner, pathOf(number / 20), number + 1, fmt::format("{}::{}", owner, name)});
    }
    return {.reply = found};
}

class SimulatedJob {
public:
    explicit SimulatedJob(int size) : all_(RankSet::firstN(size)), odd_(Rank{size * 7 / 9}), focus_(all_) {
        for (int first = 0; first < size; first += ranksPerHost) {
            hosts_.push_back({RankSet::fromRanges({{first, first + ranksPerHost - 1}}) & all_,
                              {fmt::format("node{}", first / ranksPerHost)}});
            emit(event::Progress{first, size});
        }
        emit(event::Ready{all_, size, hosts_});
        announce();
        stop({{all_, 10}}, StopReason::Start);
    }

    CommandResult answer(const Request& request) {
        ranks_ = request.ranks ? RankSet::parse(*request.ranks).value_or(all_) : focus_;
        return std::visit([this](const auto& command) { return this->run(command); }, request.command);
    }

private:
    void announce() {
        event::Settings settings{.focus = focus_};
        for (int number = 0; number < std::ssize(watches_); ++number) {
            settings.watches.push_back({number});
        }
        emit(settings);
    }

    [[nodiscard]] Answers<ValueText> valuesOf(const std::string& name, const RankSet& ranks) const {
        if (name != "$rank" && name != "residual") {
            Answers<ValueText> groups{
                {ranks - odd_, ValueText{name == "step" ? std::to_string(step_) : "128"}},
                {ranks & odd_, ValueText{"127"}}};
            removeRanks(groups, {});
            return groups;
        }
        Answers<ValueText> groups;
        for (const Rank rank : ranks.list()) {
            const double residual =
                odd_.contains(rank) ? std::nan("") : 2 + std::sin(rank.value * 9.0 / all_.size()) / step_;
            groups.push_back({RankSet(rank), ValueText{name == "$rank" ? std::to_string(rank.value)
                                                                       : fmt::format("{}", residual)}});
        }
        return groups;
    }

    void stop(Groups<int> lines, StopReason reason) {
        lines_ = std::move(lines);
        for (const auto& [ranks, line] : lines_) {
            const bool crashed = ranks == odd_;
            emit(event::Stopped{ranks,
                                {.reason = crashed ? StopReason::Signal : reason,
                                 .place = placeAt(line),
                                 .signal = crashed ? std::optional<std::string>("SIGFPE") : std::nullopt}});
        }
        for (int number = 0; number < std::ssize(watches_); ++number) {
            emit(event::Watch{{number}, watches_[number], valuesOf(watches_[number], all_)});
        }
        emit(event::Settled{});
    }

    // A step parts the ranks three ways. `continue` floods the output, and then stops host by host.
    CommandResult run(const command::Resume& resume) {
        ++step_;
        emit(event::Running{all_});
        Merger<int> lines;
        for (const Rank rank : all_.list()) {
            lines.add(RankSet(rank), odd_.contains(rank) ? 30 : 20 + rank.value % 2);
        }
        if (resume.motion == Motion::Continue) {
            for (int line = 0; line < 50'000; ++line) {
                emit(event::Output{RankSet(Rank{line % all_.size()}), Stream::Stdout,
                                   fmt::format("step {} of the flood\n", line)});
            }
            for (const auto& host : hosts_) {
                emit(event::Stopped{host.ranks,
                                    {.reason = StopReason::Breakpoint,
                                     .place = placeAt(40 + host.ranks.front().value / ranksPerHost % 50)}});
            }
        }
        stop(lines.take(), StopReason::Step);
        return {};
    }

    CommandResult run(const command::Display& display) {
        if (display.expression) {
            watches_.push_back(*display.expression);
            announce();
            emit(event::Watch{
                {static_cast<int>(watches_.size()) - 1}, watches_.back(), valuesOf(watches_.back(), all_)});
        }
        return {};
    }

    CommandResult run(const command::Focus& focus) {
        focus_ = focus.set ? RankSet::parse(*focus.set).value_or(all_) : focus_;
        announce();
        return {};
    }

    CommandResult run(const command::Print& print) {
        return {.reply = reply::Values{valuesOf(print.expression, ranks_)}};
    }

    CommandResult run(const command::Where& /*where*/) {
        Answers<Backtrace> stacks;
        for (const auto& [ranks, line] : lines_) {
            stacks.push_back({ranks, Backtrace{.frames = {{placeAt(line)}, {{.function = "main"}}}}});
        }
        return {.reply = reply::Stacks{stacks}};
    }

    CommandResult run(const command::Locals& /*locals*/) {
        reply::Locals locals{{{ranks_, CodePlace{{.function = "solve"}}}}};
        for (int number = 0; number < 60; ++number) {
            locals.variables.push_back(
                {fmt::format("v{}", number), valuesOf(number % 10 == 0 ? "residual" : "nx", ranks_)});
        }
        return {.reply = locals};
    }

    CommandResult run(const command::ReadSource& source) {
        const SourceText text{.path = source.path,
                              .lines =
                                  std::vector<std::string>(5000, "   call relax(u, next, nx) ! simulated")};
        return {.reply = reply::Sources{.sources = {text}}};
    }

    CommandResult run(const command::Slice& slice) {
        const auto side = static_cast<std::int64_t>(std::sqrt(slice.most));
        Answers<ArraySection> arrays;
        for (const Rank rank : ranks_.list()) {
            ArrayData array{"f8", {side, side}, {1, 1}, {1, 1}, true};
            const ViewPlace place{array, {0, 1}, {0, 0}};
            for (int at = 0; at < side * side; ++at) {
                array.values.push_back(at % 997 == 0 ? "nan"
                                                     : fmt::format("{}", std::sin(at * 0.37 + rank.value)));
            }
            arrays.push_back({RankSet(rank), ArraySection{std::move(array), place}});
        }
        return {.reply = reply::Sections{arrays}};
    }

    CommandResult run(const command::ShowHeap& /*heap*/) {
        reply::Heap heap;
        for (const Rank rank : ranks_.list()) {
            const std::int64_t bytes = 8000 + rank.value;
            heap.groups.push_back(
                {RankSet(rank), HeapUse{bytes, 1, bytes, 0, {{placeAt(1 + rank.value % 40), bytes, 1}}}});
        }
        return {.reply = heap};
    }

    static CommandResult run(const command::ListFiles& /*files*/) {
        reply::Files files;
        for (int number = 0; number < 10'000; ++number) {
            files.paths.push_back(pathOf(number));
        }
        return {.reply = files};
    }

    static CommandResult run(const command::FindSymbols& find) {
        return symbols(find.most, SymbolKind::Function);
    }
    static CommandResult run(const command::ListOutline& /*outline*/) {
        return symbols(2000, SymbolKind::Function);
    }
    static CommandResult run(const command::ListGlobals& /*globals*/) {
        return symbols(100'000, SymbolKind::Variable);
    }

    static CommandResult run(const command::SearchSources& search) {
        reply::Matches found{.cut = true};
        for (int number = 0; number < 2000; ++number) {
            found.matches.push_back(
                {pathOf(number / 2), number + 1, "call " + search.text + "(u, next, nx)"});
        }
        return {.reply = found};
    }

    CommandResult run(const command::Why& /*why*/) {
        event::Diagnosis diagnosis{Verdict::Deadlock, "Deadlock: simulated."};
        for (const auto& host : hosts_) {
            diagnosis.groups.push_back({host.ranks,
                                        {.call = "MPI_Recv",
                                         .place = placeAt(20),
                                         .waitsFor = all_ - host.ranks,
                                         .text = "wait",
                                         .stuck = true}});
        }
        emit(diagnosis);
        return {};
    }

    template <class Other>
    CommandResult run(const Other& /*other*/) {
        return {};
    }

    RankSet all_;
    RankSet odd_;
    RankSet focus_;
    RankSet ranks_; // of the request at hand
    Groups<Label> hosts_;
    Groups<int> lines_;
    std::vector<std::string> watches_{"$rank"};
    int step_ = 1;
};

} // namespace
} // namespace rankdbg::bench

int main(int argc, char** argv) {
    using namespace rankdbg;
    bench::SimulatedJob job(parseInt(argv[argc - 1]).value_or(4));
    for (std::string line; std::getline(std::cin, line);) {
        if (const auto decoded = decodeRequest(line, parseCommand); decoded.request) {
            std::cout << encodeResult(job.answer(*decoded.request), decoded.id) << '\n' << std::flush;
        }
    }
}
