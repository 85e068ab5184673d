// What the checks cost, beside the job alone.

#include "base/text.hpp"
#include "bench/example_job.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <sstream>

namespace rankdbg::bench {
namespace {

struct Way {
    const char* name;
    Words options; // rankdbg's; without any the job runs alone
    Words wrapper;
};

// Two ranks have a core each, so they need not yield.
Words checkedLine(const Way& way, const Words& program) {
    Words line = {"env", "OMPI_MCA_mpi_yield_when_idle=0"};
    if (!way.options.empty()) {
        line.insert(line.end(), {io::installedFile("bin/rankdbg"), "--batch", "--labels", "no"});
        line.insert(line.end(), way.options.begin(), way.options.end());
    }
    const auto launch = mpirun(2, way.wrapper, program);
    line.insert(line.end(), launch.begin(), launch.end());
    return line;
}

// RANKDBG_BENCH_APPLICATION is the command of a real one. GNU time gives each rank's peak.
std::pair<double, double> secondsAndMegabytes(const Way& way) {
    const char* command = std::getenv("RANKDBG_BENCH_APPLICATION");
    const auto script = fmt::format(
        "exec time -a -o /dev/stdout -f 'peak %M' {} {}", join(way.wrapper, " "),
        command != nullptr ? command : shellQuote(io::installedFile("bin/rankdbg-example")) + " 20000");
    double kilobytes = 0;
    const double seconds = secondsOf([&] {
        Run run(checkedLine({way.name, way.options}, {"sh", "-c", script}));
        // A script ends the job with its ranks, before `time` has written.
        for (int rank = 0; rank < 2 && std::ranges::count(way.options, "-ex") == 0; ++rank) {
            const auto line = run.awaitLine("peak ");
            kilobytes += std::strtod(&line[line.find("peak ") + 5], nullptr);
        }
        run.awaitEnd();
    });
    return {seconds, kilobytes / 1024};
}

// A wrapper is slow, and is run once.
void timeApplication(
    const std::vector<Way>& ways, const std::function<void()>& beforeRound = [] {}) {
    constexpr int rounds = 3;
    std::vector<std::vector<double>> times(ways.size());
    std::vector<double> sizes(ways.size());
    for (int round = 0; round < rounds; ++round) {
        beforeRound();
        for (std::size_t way = 0; way < ways.size(); ++way) {
            if (round == 0 || ways[way].wrapper.empty()) {
                std::tie(times[way].emplace_back(), sizes[way]) = secondsAndMegabytes(ways[way]);
            }
        }
    }
    for (std::size_t way = 0; way < ways.size(); ++way) {
        fmt::print("application, {:14} {:7.2f} s {:6.2f} times {}\n", ways[way].name, median(times[way]),
                   median(times[way]) / median(times[0]),
                   sizes[way] > 0 ? fmt::format("{:7.0f} MB {:5.2f} times", sizes[way], sizes[way] / sizes[0])
                                  : "");
    }
}

void checkMemory() {
    std::vector<Way> ways = {{"alone"},
                             {"catch nan", {"-ex", "catch nan", "-ex", "continue"}},
                             {"--check-memory", {"--check-memory"}}};
    if (io::findProgram("valgrind")) {
        ways.push_back({"valgrind", {}, {"valgrind", "--log-file=/dev/null"}});
    }
    timeApplication(ways);
}

void checkMpi() {
    const std::vector<Way> ways = {
        {"alone"}, {"rankdbg", {"--stop", "all"}}, {"--check-mpi", {"--check-mpi"}}};
    double alone = 0;
    for (const auto& way : ways) {
        Run run(checkedLine(way, {io::installedFile("bench/ping_pong")}));
        const auto figures = run.awaitLine("latency ");
        std::istringstream fields(figures + ' ' + run.awaitLine("resident "));
        std::string word;
        double latency = 0;
        double early = 0;
        double late = 0;
        fields >> word >> latency >> word >> early >> late;
        run.awaitEnd();
        alone = way.options.empty() ? latency : alone;
        fmt::print(
            "latency, {:14} {:6.0f} ns {:6.2f} times; {:.1f} MB after 1 million messages, {:.1f} after 10\n",
            way.name, latency, latency / alone, early / 1024, late / 1024);
    }
    timeApplication(ways);
}

// Each round saves into a new folder, and then compares with that. An application's timers differ, and must
// not end the run.
void savedRun() {
    const auto top = io::makeTemporaryFolder("rankdbg-bench").value_or("");
    const auto folder = top + "/run";
    std::ofstream(top + "/timers") << "divergence *\n";
    timeApplication({{"alone"},
                     {"--save-run", {"--save-run", folder}},
                     {"--against", {"--against", folder, "--suppress", top + "/timers"}}},
                    [&] { std::filesystem::remove_all(folder); });
    std::filesystem::remove_all(top);
}

const Benchmark savedRunEntry("saved-run", savedRun);
const Benchmark checkMemoryEntry("check-memory", checkMemory);
const Benchmark checkMpiEntry("check-mpi", checkMpi);

} // namespace
} // namespace rankdbg::bench
