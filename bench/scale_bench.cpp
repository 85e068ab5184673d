// The real session and links, with simulated nodes: how commands and memory grow with the job.

#include "bench/measure.hpp"
#include "io/files.hpp"

#include <fmt/core.h>
#include <optional>

namespace rankdbg::bench {
namespace {

constexpr int ranksPerNode = 128;

// At the prompt's default settings. `print $size` marks the end of the output before it.
double milliseconds(Run& run, const std::string& command, const std::string& expected, int size) {
    std::vector<double> times;
    times.reserve(5);
    for (int round = 0; round < 5; ++round) {
        times.push_back(1000 * secondsOf([&] {
                            run.send(command + "\nprint $size");
                            run.awaitLine(expected);
                            run.awaitLine(fmt::format("  {}", size));
                        }));
    }
    return median(times);
}

void row(int nodes, bool cyclic) {
    const int size = nodes * ranksPerNode;
    Words argv = {io::installedFile("bin/rankdbg"), io::installedFile("bench/simulated-nodes"),
                  std::to_string(nodes), std::to_string(ranksPerNode)};
    argv.insert(argv.end(), cyclic ? 1 : 0, "cyclic");
    std::optional<Run> run;
    const double connect = secondsOf([&] { run.emplace(argv).awaitLine("solver.f90:100"); });
    const auto all = fmt::format("0-{}  ", size - 1);
    const double where = milliseconds(*run, "where", all + "#0 solve", size);
    const double same = milliseconds(*run, "print nx", all + "128", size);
    const double step = milliseconds(*run, "next", all, size);
    const double differing =
        milliseconds(*run, "print me", fmt::format("other values, from 20 to {}>", size - 1), size);
    fmt::print("{:>9} {:>6} {:>7} {:>10.2f} {:>8.1f} {:>8.1f} {:>8.1f} {:>12.1f} {:>8.0f} {:>13.1f}\n", size,
               nodes, cyclic ? "cyclic" : "block", connect, where, same, step, differing,
               peakMegabytesOf("rankdbg"), 1000 * where / nodes);
}

void scale() {
    fmt::print("SIMULATED nodes of {} ranks, in one process beside the session. Medians of 5, in ms.\n",
               ranksPerNode);
    fmt::print("{:>9} {:>6} {:>7} {:>10} {:>8} {:>8} {:>8} {:>12} {:>8} {:>13}\n", "ranks", "nodes", "layout",
               "connect, s", "where", "print", "next", "all differ", "peak MB", "where µs/node");
    for (const int nodes : {8, 128, 1024, 8192}) {
        row(nodes, false);
    }
    row(1024, true);
}

const Benchmark entry("scale", scale);

} // namespace
} // namespace rankdbg::bench
