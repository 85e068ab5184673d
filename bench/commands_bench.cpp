// Commands on 64 real ranks against the same MI sent straight to one GDB a rank, and what a job pays while
// nothing happens.

#include "bench/example_job.hpp"
#include "io/streams.hpp"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <optional>
#include <sys/stat.h>
#include <thread>
#include <utility>

namespace rankdbg::bench {
namespace {

constexpr int ranks = 64;
constexpr int rounds = 41;

struct Pair {
    const char* name;
    const char* command;
    const char* mi;
    const char* end;
};
constexpr std::array pairs = {Pair{"print, Fortran", "print nx", "-data-evaluate-expression nx", "^done"},
                              Pair{"next", "next", "-exec-next", "*stopped"},
                              Pair{"print", "print alpha", "-data-evaluate-expression alpha", "^done"},
                              Pair{"where", "where", "-stack-list-frames", "^done"}};
using Times = std::array<double, pairs.size()>;

// The first in a Fortran procedure. The others take turns in a C++ one, as a user's would.
Times timeEach(const std::function<void(const std::string&)>& runTo,
               const std::function<void(const Pair&)>& run) {
    std::array<std::vector<double>, pairs.size()> samples;
    const auto time = [&](std::size_t first, std::size_t end) {
        for (int round = 0; round < rounds; ++round) {
            for (auto i = first; i < end; ++i) {
                samples.at(i).push_back(1000 * secondsOf([&] { run(pairs.at(i)); }));
            }
        }
    };
    runTo("grid::halo");
    time(0, 1);
    runTo(solverFunction);
    time(1, pairs.size());
    Times times{};
    std::ranges::transform(samples, times.begin(), median);
    return times;
}

// Each GDB has its default settings, and talks through two named pipes.
Times straight() {
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("rankdbg-bench-{}", ::getpid());
    std::filesystem::create_directory(folder);
    std::vector<io::Fd> inputs;
    std::vector<io::Fd> outputs;
    for (int rank = 0; rank < ranks; ++rank) {
        for (auto [name, fds] : {std::pair("in", &inputs), std::pair("out", &outputs)}) {
            const auto path = folder / (name + std::to_string(rank));
            ::mkfifo(path.c_str(), 0600);
            fds->emplace_back(::open(path.c_str(), O_RDWR | O_CLOEXEC));
        }
    }
    const Run run(mpirun(ranks, {"sh", "-c",
                                 "exec gdb -nx -q -i=mi3 \"$1\" "
                                 "<\"$0/in$OMPI_COMM_WORLD_RANK\" >\"$0/out$OMPI_COMM_WORLD_RANK\"",
                                 folder}));
    const auto ask = [&](const std::string& command, std::string_view end) {
        for (const auto& input : inputs) {
            io::writeAll(input.get(), command + '\n');
        }
        for (const auto& output : outputs) {
            std::array<char, 65536> buffer{};
            for (std::string said; said.find(end) == std::string::npos;) {
                said.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(
                                               ::read(output.get(), buffer.data(), buffer.size()), 0)));
                if (said.find("^error") != std::string::npos) {
                    throw std::runtime_error(said);
                }
            }
        }
    };
    const char* go = "-exec-run";
    const auto times = timeEach(
        [&](const std::string& function) {
            ask(fmt::format("-break-insert -t {}\n{}", function, std::exchange(go, "-exec-continue")),
                "*stopped");
        },
        [&](const Pair& pair) { ask(pair.mi, pair.end); });
    std::filesystem::remove_all(folder);
    return times;
}

void commands() {
    const auto bare = straight();
    Run run(served(mpirun(ranks)));
    const auto ours = timeEach(
        [&](const std::string& function) {
            run.request("tbreak " + function + " --stop single");
            run.request("continue &");
            run.request("wait");
        },
        [&](const Pair& pair) { run.request(pair.command); });
    fmt::print("{} ranks, median of {}, in ms.\n{:16}{:>9}{:>16}{:>7}\n", ranks, rounds, "", "rankdbg",
               "one GDB a rank", "ratio");
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        fmt::print("{:16}{:9.1f}{:16.1f}{:7.2f}\n", pairs.at(i).name, ours.at(i), bare.at(i),
                   ours.at(i) / bare.at(i));
    }
    const Words everyone = {"rankdbg",       "rankdbg-agent", "rankdbg-relay",
                            "rankdbg-guard", "rankdbg-job",   "gdb"};
    const double before = cpuSecondsOf(everyone);
    std::this_thread::sleep_for(std::chrono::seconds(10));
    fmt::print("All stopped for 10 s: {:.1f}% of a core.\n", (cpuSecondsOf(everyone) - before) * 10);
}

// From the first line of output to the last, so that neither start counts.
void running() {
    const auto line = mpirun(2, {}, {io::installedFile("bin/rankdbg-example"), "50000"});
    std::array<std::vector<double>, 2> seconds;
    for (int round = 0; round < 14; ++round) {
        const bool debugged = round % 2 == 1;
        Run run(debugged ? served(line) : line);
        if (debugged) {
            run.request("break MPI_Bcast");
            run.request("break MPI_Ssend");
            run.send(R"({"id":2,"command":"continue"})");
        }
        run.awaitLine("step");
        seconds.at(debugged ? 1 : 0).push_back(secondsOf([&] { run.awaitLine("done after"); }));
    }
    const double alone = std::ranges::min(seconds[0]);
    const double debugged = std::ranges::min(seconds[1]);
    fmt::print("2 ranks with breakpoints that are not hit, best of 7: {:.3f} s alone, {:.3f} s debugged: "
               "{:+.1f}%.\n",
               alone, debugged, (debugged / alone - 1) * 100);
}

const Benchmark commandsEntry("commands", commands);
const Benchmark runningEntry("running", running);

} // namespace
} // namespace rankdbg::bench
