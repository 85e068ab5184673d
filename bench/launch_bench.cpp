// From launch to all ranks at a breakpoint, and the memory that takes, on the example solver.

#include "bench/example_job.hpp"

#include <fmt/core.h>
#include <optional>

namespace rankdbg::bench {
namespace {

constexpr int rounds = 3;
const std::string breakpoint = std::string("break ") + solverFunction;

struct Figures {
    double seconds = 0;
    double megabytes = 0;
    double quitting = 0;
};

double alone(int ranks) {
    std::optional<Run> run;
    return secondsOf([&] {
        run.emplace(mpirun(ranks)).awaitLine("done after");
        run->awaitEnd();
    });
}

Figures underRankdbg(int ranks) {
    const auto argv = served(mpirun(ranks));
    std::optional<Run> run;
    std::string stacks;
    const double seconds = secondsOf([&] {
        run.emplace(argv).request(breakpoint);
        run->request("continue");
        stacks = run->request("where");
    });
    const auto together =
        fmt::format(R"("groups":[{{"ranks":"0-{}","frames":[{{"function":"stencil::sweep")", ranks - 1);
    if (stacks.find(together) == std::string::npos ||
        stacks.find(R"("function":"heat")") == std::string::npos) {
        throw std::runtime_error("The ranks are not all at the breakpoint: " + stacks);
    }
    return {seconds, megabytesOf({"gdb", "rankdbg-agent", "rankdbg-relay"}), secondsOf([&] {
                run->send(R"({"id":9,"command":"quit"})");
                run->awaitEnd();
            })};
}

Figures underOneGdbEach(int ranks) {
    const auto argv = mpirun(ranks, oneGdbEach(solverFunction));
    std::optional<Run> run;
    const double seconds = secondsOf([&] {
        run.emplace(argv);
        for (int rank = 0; rank < ranks; ++rank) {
            run->awaitLine("arrived");
        }
    });
    return {seconds, megabytesOf({"gdb"})};
}

void compare(const std::vector<int>& sizes, bool withOneGdbEach) {
    fmt::print(
        "Launch to all ranks at a breakpoint, with their stacks. Medians of {}; one GDB a rank runs once.\n",
        rounds);
    fmt::print("{:>5}  {:<22}{:>9}{:>13}{:>16}\n", "ranks", "", "seconds", "x job alone", "MB a rank (PSS)");
    for (const int ranks : sizes) {
        std::vector<double> bare;
        std::vector<double> seconds;
        std::vector<double> megabytes;
        std::vector<double> quitting;
        for (int round = 0; round < rounds; ++round) {
            bare.push_back(alone(ranks));
            const auto figures = underRankdbg(ranks);
            seconds.push_back(figures.seconds);
            megabytes.push_back(figures.megabytes);
            quitting.push_back(figures.quitting);
        }
        const auto row = [&](const char* name, Figures figures) {
            fmt::print("{:>5}  {:<22}{:>9.2f}{:>13.2f}{:>16.1f}\n", ranks, name, figures.seconds,
                       figures.seconds / median(bare), figures.megabytes / ranks);
        };
        row("the job alone", {median(bare)});
        row("rankdbg", {median(seconds), median(megabytes)});
        row("quitting it", {median(quitting)});
        if (withOneGdbEach) {
            row("one default GDB a rank", underOneGdbEach(ranks));
        }
    }
}

// RANKDBG_BENCH_APPLICATION is the command of a large program, and RANKDBG_BENCH_BREAK one of its functions.
void largeProgram() {
    const auto command = io::environmentVariable("RANKDBG_BENCH_APPLICATION");
    const auto function = io::environmentVariable("RANKDBG_BENCH_BREAK");
    if (!command || !function) {
        fmt::print("Set RANKDBG_BENCH_APPLICATION and RANKDBG_BENCH_BREAK, as docs/performance.md says.\n");
        return;
    }
    const auto line = mpirun(4, {}, {"sh", "-c", "exec " + *command});
    std::vector<double> bare;
    std::vector<double> debugged;
    for (int round = 0; round < 2 * rounds - 1; ++round) {
        bare.push_back(secondsOf([&] { Run(line).awaitEnd(); }));
        std::optional<Run> run;
        debugged.push_back(secondsOf([&] {
            run.emplace(served(line));
            for (const auto& step :
                 Words{"break " + *function, "continue", "where", "info args", "next", "info locals"}) {
                run->request(step);
            }
        }));
    }
    fmt::print("4 ranks: {:.2f} s alone, {:.2f} s to break, look and step: {:.2f} times.\n", median(bare),
               median(debugged), median(debugged) / median(bare));
}

const Benchmark programEntry("launch-large", largeProgram);
const Benchmark entry("launch", [] { compare({16, 64}, true); });
// One GDB for each of these would take 15 GB.
const Benchmark largeEntry("launch-256", [] { compare({256}, false); });

} // namespace
} // namespace rankdbg::bench
