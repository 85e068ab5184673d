// Memory with a generated C++ program of over 100 MB of debug information. The baseline takes about 8 GB.

#include "bench/example_job.hpp"
#include "io/process.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <fstream>

namespace rankdbg::bench {
namespace {

namespace fs = std::filesystem;

constexpr int ranks = 64;
constexpr int units = 44;

// One unit of many types and no external name, so that it can be linked in over and over.
fs::path generate(const fs::path& folder) {
    std::ofstream unit(folder / "unit.cpp");
    for (int type = 0; type < 20000; ++type) {
        unit << fmt::format(
            "namespace physics{0} {{ struct Cell{1} {{ double a, b, c, d; int e, f, g, h; float i[3]; "
            "Cell{1}* next; }}; }}\n",
            type % 100, type);
    }
    unit.close();
    std::ofstream(folder / "main.cpp") << "#include <mpi.h>\nint solve(int n) { return n - 1; }\n"
                                          "int main() { MPI_Init(0, 0); solve(1); return MPI_Finalize(); }\n";
    const auto script = fmt::format("cd \"$0\" && c++ -g -fno-eliminate-unused-debug-types -c unit.cpp && "
                                    "mpicxx -g -DOMPI_SKIP_MPICXX main.cpp $(yes unit.o | head -{}) -o large",
                                    units);
    if (const auto built =
            io::capture({.argv = {"sh", "-c", script, folder}}, std::chrono::minutes(10)).value();
        !built.exit.clean()) {
        throw std::runtime_error(built.err);
    }
    return folder / "large";
}

void symbols() {
    const auto folder = fs::temp_directory_path() / fmt::format("rankdbg-bench-{}", ::getpid());
    fs::create_directory(folder);
    const Words program = {generate(folder)};
    const auto size = static_cast<double>(fs::file_size(program.front())) / (1 << 20);
    double ours = 0;
    {
        Run run(served(mpirun(ranks, {}, program)));
        for (const char* command : {"break solve", "continue", "where"}) {
            run.request(command);
        }
        ours = megabytesOf({"gdb", "rankdbg-agent", "rankdbg-relay"});
    }
    Run run(mpirun(ranks, oneGdbEach("solve"), program));
    for (int rank = 0; rank < ranks; ++rank) {
        run.awaitLine("arrived");
    }
    const double theirs = megabytesOf({"gdb"});
    fs::remove_all(folder);
    fmt::print("A program of {:.0f} MB on {} ranks, at a breakpoint (PSS): rankdbg {:.0f} MB, one default "
               "GDB a rank {:.0f} MB: 1/{:.1f}.\n",
               size, ranks, ours, theirs, theirs / ours);
}

const Benchmark entry("symbols", symbols);

} // namespace
} // namespace rankdbg::bench
