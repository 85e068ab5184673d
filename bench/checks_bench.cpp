// What the checks cost, beside the job alone.

#include "bench/example_job.hpp"

#include <cstdlib>
#include <fmt/core.h>
#include <sstream>

namespace rankdbg::bench {
namespace {

// No options stand for the job alone. Two ranks have a core each, so they need not yield.
Words checkedLine(const Words& options, const Words& program) {
    Words line = {"env", "OMPI_MCA_mpi_yield_when_idle=0"};
    if (!options.empty()) {
        line.insert(line.end(), {io::installedFile("bin/rankdbg"), "--labels", "no"});
        line.insert(line.end(), options.begin(), options.end());
    }
    const auto launch = mpirun(2, {}, program);
    line.insert(line.end(), launch.begin(), launch.end());
    return line;
}

// RANKDBG_BENCH_APPLICATION is the command of a real one, for a shell.
Words application() {
    const char* command = std::getenv("RANKDBG_BENCH_APPLICATION");
    return command != nullptr ? Words{"sh", "-c", std::string("exec ") + command}
                              : Words{io::installedFile("bin/rankdbg-example"), "20000"};
}

void timeApplication(const std::vector<std::pair<const char*, Words>>& ways) {
    constexpr int rounds = 3;
    std::vector<std::vector<double>> times(ways.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t way = 0; way < ways.size(); ++way) {
            times[way].push_back(
                secondsOf([&] { Run(checkedLine(ways[way].second, application())).awaitEnd(); }));
        }
    }
    for (std::size_t way = 0; way < ways.size(); ++way) {
        fmt::print("application, {:14} {:7.2f} s {:6.2f} times\n", ways[way].first, median(times[way]),
                   median(times[way]) / median(times[0]));
    }
}

void checkMpi() {
    const std::vector<std::pair<const char*, Words>> ways = {
        {"alone", {}}, {"rankdbg", {"--batch"}}, {"--check-mpi", {"--batch", "--check-mpi"}}};
    double alone = 0;
    for (const auto& [name, options] : ways) {
        Run run(checkedLine(options, {io::installedFile("bench/ping_pong")}));
        const auto figures = run.awaitLine("latency ");
        std::istringstream fields(figures + ' ' + run.awaitLine("resident "));
        std::string word;
        double latency = 0;
        double early = 0;
        double late = 0;
        fields >> word >> latency >> word >> early >> late;
        run.awaitEnd();
        alone = options.empty() ? latency : alone;
        fmt::print("latency, {:14} {:6.0f} ns {:6.2f} times; {:.1f} MB after 1 million messages, {:.1f} after 10\n",
                   name, latency, latency / alone, early / 1024, late / 1024);
    }
    timeApplication(ways);
}

const Benchmark checkMpiEntry("check-mpi", checkMpi);

} // namespace
} // namespace rankdbg::bench
