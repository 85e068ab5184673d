// From launch to all ranks at a breakpoint, and the memory that takes, on the example solver.

#include "bench/measure.hpp"
#include "io/files.hpp"

#include <fmt/core.h>
#include <optional>

namespace rankdbg::bench {
namespace {

constexpr int rounds = 3;
constexpr const char* breakpoint = "break stencil::sweep";

struct Figures {
    double seconds = 0;
    double megabytes = 0;
};

Words mpirun(int ranks, Words command) {
    command.insert(command.begin(), {"mpirun", "--oversubscribe", "-n", std::to_string(ranks)});
    command.push_back(io::installedFile("bin/rankdbg-example"));
    return command;
}

double alone(int ranks) {
    std::optional<Run> run;
    return secondsOf([&] {
        run.emplace(mpirun(ranks, {})).awaitLine("done after");
        run->awaitEnd();
    });
}

Figures underRankdbg(int ranks) {
    auto argv = mpirun(ranks, {});
    argv.insert(argv.begin(), {io::installedFile("bin/rankdbg"), "serve"});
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
    return {seconds, megabytesOf({"gdb", "rankdbg-agent", "rankdbg-relay"})};
}

Figures underOneGdbEach(int ranks) {
    const auto argv = mpirun(ranks, {"gdb", "-nx", "-batch", "-ex", breakpoint, "-ex", "run", "-ex", "where",
                                     "-ex", "shell echo arrived; sleep 3600"});
    std::optional<Run> run;
    const double seconds = secondsOf([&] {
        run.emplace(argv);
        for (int rank = 0; rank < ranks; ++rank) {
            run->awaitLine("arrived");
        }
    });
    return {seconds, megabytesOf({"gdb"})};
}

void launch() {
    fmt::print(
        "Launch to all ranks at a breakpoint, with their stacks. Medians of {}; one GDB a rank runs once.\n"
        "Targets for rankdbg: 2 times the job alone, 5 MB a rank.\n",
        rounds);
    fmt::print("{:>5}  {:<22}{:>9}{:>13}{:>16}\n", "ranks", "", "seconds", "x job alone", "MB a rank (PSS)");
    for (const int ranks : {16, 64}) {
        std::vector<double> bare;
        std::vector<double> seconds;
        std::vector<double> megabytes;
        for (int round = 0; round < rounds; ++round) {
            bare.push_back(alone(ranks));
            const auto figures = underRankdbg(ranks);
            seconds.push_back(figures.seconds);
            megabytes.push_back(figures.megabytes);
        }
        const auto row = [&](const char* name, Figures figures) {
            fmt::print("{:>5}  {:<22}{:>9.2f}{:>13.2f}{:>16.1f}\n", ranks, name, figures.seconds,
                       figures.seconds / median(bare), figures.megabytes / ranks);
        };
        row("the job alone", {median(bare)});
        row("rankdbg", {median(seconds), median(megabytes)});
        row("one default GDB a rank", underOneGdbEach(ranks));
    }
}

const Benchmark entry("launch", launch);

} // namespace
} // namespace rankdbg::bench
