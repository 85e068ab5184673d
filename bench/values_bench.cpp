// What a value costs in a large program: one element of a 10 GB array, and the first name of a library with
// over 100 MB of debug information. RANKDBG_BENCH_LIBRARY and RANKDBG_BENCH_NAME choose a real library and a
// global of it.

#include "bench/example_job.hpp"
#include "io/process.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <fstream>

namespace rankdbg::bench {
namespace {

namespace fs = std::filesystem;

std::string setting(const char* name, const std::string& otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

// The array's pages are never touched, so it needs no memory. The library is one unit linked in over and
// over.
fs::path generate(const fs::path& folder) {
    std::ofstream(folder / "main.f90") << "use mpi\nreal(8), allocatable :: big(:, :)\nreal(8) :: small\n"
                                          "allocate (big(50000, 25000))\nbig(7, 20000) = 1\nsmall = 1\n"
                                          "call MPI_Init(i)\ncall MPI_Finalize(i)\nend\n";
    std::ofstream unit(folder / "unit.c");
    for (int type = 0; type < 20000; ++type) {
        unit << fmt::format("struct cell{0} {{ double a, b, c, d; int e, f, g, h; }};\n", type)
             << (type % 20 == 0 ? fmt::format("static struct cell{0} global{0};\n", type) : "");
    }
    unit.close();
    std::ofstream(folder / "last.c") << "int sought = 1;\n";
    const auto library = setting("RANKDBG_BENCH_LIBRARY", folder / "liblarge.so");
    const auto* script = "cd \"$0\" && cc -g -fno-eliminate-unused-debug-types -c -fPIC unit.c last.c && cc "
                         "-shared $(yes unit.o | head -60) "
                         "last.o -o liblarge.so && "
                         "mpif90 -g main.f90 -Wl,--no-as-needed \"$1\" -o large";
    if (const auto built =
            io::capture({.argv = {"sh", "-c", script, folder, library}}, std::chrono::minutes(10)).value();
        !built.exit.clean()) {
        throw std::runtime_error(built.err);
    }
    fmt::print("The library has {} MB.\n", fs::file_size(library) >> 20U);
    return folder / "large";
}

void values() {
    const auto folder = fs::temp_directory_path() / fmt::format("rankdbg-bench-{}", ::getpid());
    fs::create_directory(folder);
    const Words program = {generate(folder)};
    for (const int ranks : {1, 16}) {
        Run run(served(mpirun(ranks, {}, program)));
        const auto time = [&](const std::string& expression) {
            return 1000 * secondsOf([&] { run.request("print " + expression); });
        };
        time("small");
        const double before = megabytesOf({"rankdbg-agent"});
        const double first = time(setting("RANKDBG_BENCH_NAME", "sought"));
        const double grown = megabytesOf({"rankdbg-agent"}) - before;
        std::array<std::vector<double>, 2> times;
        for (int round = 0; round < 201; ++round) {
            times[0].push_back(time("small"));
            times[1].push_back(time("big(7, 20000)"));
        }
        fmt::print("{:2} ranks: a scalar {:.2f} ms, an element of 10 GB {:.2f} ms ({:.2f} times). The "
                   "library's first name "
                   "{:.0f} ms, and the agent grows by {:.0f} MB.\n",
                   ranks, median(times[0]), median(times[1]), median(times[1]) / median(times[0]), first,
                   grown);
    }
    fs::remove_all(folder);
}

const Benchmark entry("values", values);

} // namespace
} // namespace rankdbg::bench
