// What the records of MPI calls cost, and how long their analysis takes at scale.

#include "bench/measure.hpp"
#include "io/files.hpp"
#include "tests/hang/simulated_job.hpp"

#include <ctime>
#include <fmt/core.h>
#include <sstream>

namespace rankdbg::bench {
namespace {

using enum mpi::CallId;

void callCost() {
    // Yielding in every test would bury the difference under a system call.
    Run run({"env", "OMPI_MCA_mpi_yield_when_idle=0", io::installedFile("bin/rankdbg"), "--batch", "-n", "1",
             io::installedFile("bench/call_cost")});
    fmt::print("{:20} {:>8} {:>9} {:>8}\n", "ns a call", "bare", "recorded", "added");
    for (int kind = 0; kind < 4; ++kind) {
        const auto line = run.awaitLine("cost ");
        std::istringstream fields(line.substr(line.find("cost ") + 5));
        double bare = 0;
        double recorded = 0;
        std::string name;
        std::getline(fields >> bare >> recorded >> std::ws, name, ';');
        fmt::print("{:20} {:8.1f} {:9.1f} {:8.1f}\n", name, bare, recorded, recorded - bare);
    }
    run.awaitEnd();
}

double solverSeconds(bool record) {
    Words argv = {io::installedFile("bin/rankdbg"),         "serve", "-n", "2",
                  io::installedFile("bin/rankdbg-example"), "2000"};
    if (!record) {
        argv.insert(argv.begin() + 2, "--no-record");
    }
    Run run(argv);
    run.request("status");
    return secondsOf([&] {
        run.send(R"({"id":99,"command":"continue"})");
        run.awaitLine("done after");
    });
}

void solverCost() {
    constexpr int rounds = 7;
    std::vector<double> without;
    std::vector<double> with;
    for (int round = 0; round < rounds; ++round) {
        without.push_back(solverSeconds(false));
        with.push_back(solverSeconds(true));
    }
    const double base = std::ranges::min(without);
    const double recorded = std::ranges::min(with);
    fmt::print("example, 2 ranks, best of {}: {:.3f} s without records, {:.3f} s with: {:+.1f}%\n", rounds,
               base, recorded, (recorded / base - 1) * 100);
}

// A halo exchange in which one rank uses the wrong tag, after some reductions.
double analysisSeconds(int size) {
    test::SimulatedJob job(size);
    for (int rank = 0; rank < size; ++rank) {
        for (int step = 0; step < 4; ++step) {
            job.begin(rank, Allreduce, mpi::nobody, 0, 30);
            job.leave(rank);
        }
        job.begin(rank, Irecv, (rank + 1) % size, rank == size / 2 ? 9 : 0, 10);
        job.begin(rank, Isend, (rank + size - 1) % size, 0, 11);
        job.wait(rank, Waitall, 12);
        if (rank != size / 2) {
            ++job.channel(rank, (rank + 1) % size, 0).received;
            job.leave(rank);
            job.begin(rank, Recv, (rank + 1) % size, 1, 20);
        }
    }
    const auto evidence = job.evidence();
    std::vector<double> times;
    for (int round = 0; round < 3; ++round) {
        const auto start = std::clock();
        const auto found = diagnosis::diagnose(evidence);
        times.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        if (found.verdict != Verdict::Deadlock || found.groups.size() != 2) {
            throw std::runtime_error("A wrong diagnosis: " + found.text);
        }
    }
    return median(times);
}

void hangs() {
    callCost();
    solverCost();
    const double few = analysisSeconds(1000);
    const double many = analysisSeconds(100000);
    fmt::print(
        "analysis (simulated, CPU): 1,000 ranks {:.4f} s, 100,000 ranks {:.3f} s: {:.0f} times as long\n",
        few, many, many / few);
}

const Benchmark entry("hangs", hangs);

} // namespace
} // namespace rankdbg::bench
