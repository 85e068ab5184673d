// What a pass costs that does not stop, beside the bare loop and plain GDB.

#include "bench/example_job.hpp"

#include <fmt/core.h>

namespace rankdbg::bench {
namespace {

const std::string hotLine = "hot_loop.f90:16";
const std::string hotCell = "i == 700 .and. j == -900";

Words hotJob(int ranks, int side, int sweeps, const Words& wrapper = {}) {
    return mpirun(ranks, wrapper,
                  {io::installedFile("bench/hot_loop"), std::to_string(side), std::to_string(sweeps)});
}

Words scripted(Words options, const Words& commands, const Words& job) {
    options.insert(options.begin(), {io::installedFile("bin/rankdbg"), "--batch"});
    for (const auto& command : commands) {
        options.insert(options.end(), {"-ex", command});
    }
    options.insert(options.end(), {"-ex", "continue"});
    options.insert(options.end(), job.begin(), job.end());
    return options;
}

double nanosecondsOfPass(const Words& argv) {
    Run run(argv);
    const auto line = run.awaitLine("one pass ");
    return std::strtod(&line[line.find("one pass ") + 9], nullptr);
}

void conditions() {
    const auto stopIf = [](const std::string& condition) {
        return Words{"break " + hotLine + " if " + condition};
    };
    for (const int ranks : {1, 2}) {
        const auto job = hotJob(ranks, 1000, 20);
        const double bare = nanosecondsOfPass(job);
        const double gdb = nanosecondsOfPass(hotJob(
            ranks, 40, 2, {"gdb", "-nx", "-batch", "-ex", stopIf(hotCell).front(), "-ex", "run", "--args"}));
        const auto row = [&](const std::string& name, double nanoseconds) {
            fmt::print("{:<44}{:>12.1f}{:>12.1f}{:>14.1f}\n", name, nanoseconds, nanoseconds / bare,
                       gdb / nanoseconds);
        };
        fmt::print("{:<44}{:>12}{:>12}{:>14}\n", fmt::format("{} ranks at once", ranks), "ns a pass",
                   "x bare", "GDB / this");
        row("the bare loop", bare);
        row("plain GDB", gdb);
        row("--no-patches",
            nanosecondsOfPass(scripted({"--no-patches"}, stopIf(hotCell), hotJob(ranks, 40, 2))));
        for (const auto& condition :
             Words{hotCell, "u(i, j) < 0", "isnan(total) .or. blocks(1)%rho(i, j) < 0"}) {
            row(condition, nanosecondsOfPass(scripted({}, stopIf(condition), job)));
        }
        row("an ignore count",
            nanosecondsOfPass(scripted({}, {"break " + hotLine, "ignore 1 2000000000"}, job)));
    }
    fmt::print("A million passes traced and printed: {:.1f} s\n", secondsOf([] {
                   Run(scripted({}, {"trace " + hotLine + " i, j, total"}, hotJob(1, 1000, 1)))
                       .awaitLine("i = 1000, j = 1000");
               }));
}

const Benchmark conditionsEntry("conditions", conditions);

} // namespace
} // namespace rankdbg::bench
