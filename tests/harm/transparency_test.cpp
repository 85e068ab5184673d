// A healthy job gives the same output and status under `--batch` as it does alone.
#include "base/text.hpp"
#include "io/fd.hpp"
#include "io/files.hpp"
#include "support/sandbox.hpp"

#include <fcntl.h>
#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

class Transparency : public testing::TestWithParam<std::string> {
protected:
    io::Captured runJob(Words prefix, const Words& program, int ranks) {
        prefix.insert(prefix.end(), {"mpiexec.openmpi", "-n", std::to_string(ranks)});
        prefix.insert(prefix.end(), program.begin(), program.end());
        auto launch = sandbox.command(prefix);
        const io::Fd input(::open(sandbox.write("input", "typed\n").c_str(), O_RDONLY | O_CLOEXEC));
        launch.descriptors[STDIN_FILENO] = input.get();
        const auto run = io::capture(launch, std::chrono::seconds(100));
        EXPECT_TRUE(run) << run.error().message << sandbox.gdbLogs();
        return run.value_or(io::Captured());
    }

    io::Captured runDebugged(const Words& program, int ranks) {
        return runJob({product("rankdbg"), "--batch", "--labels", "no", "--hang-after", "0.3"}, program,
                      ranks);
    }

    // The ranks' lines come in any order, and `stable` picks the part of each that does not vary.
    static Words sortedLines(const std::string& text,
                             const std::function<std::string(std::string_view)>& stable) {
        Words lines;
        for (const auto line : split(text, '\n')) {
            lines.push_back(stable ? stable(line) : std::string(line));
        }
        std::erase(lines, "");
        std::ranges::sort(lines);
        return lines;
    }

    void expectSame(const Words& program, const std::function<std::string(std::string_view)>& stable = {}) {
        const auto alone = runJob({}, program, 4);
        ASSERT_EQ(alone.exit.code, 0) << alone.out << alone.err;
        ASSERT_GE(sortedLines(alone.out, stable).size(), 4U) << alone.out;
        const auto debugged = runDebugged(program, 4);
        EXPECT_EQ(debugged.exit.code, 0) << debugged.out << debugged.err;
        EXPECT_EQ(sortedLines(debugged.out, stable), sortedLines(alone.out, stable)) << debugged.err;
    }

    Sandbox sandbox;
};

TEST_P(Transparency, OfAHabit) {
    expectSame({program("habits"), GetParam(), program("libcounting_plugin.so")});
}

INSTANTIATE_TEST_SUITE_P(Habits, Transparency,
                         testing::Values("system", "popen", "spawn", "fork", "threadSystem", "mapOnDemand",
                                         "probe", "ownSignals", "overflow", "timer", "isatty", "dlopen",
                                         "threads", "epoll", "input", "weakCalls", "atexit"),
                         [](const auto& habit) { return habit.param; });

using RealPrograms = Transparency;

TEST_F(RealPrograms, FortranRunsCommands) {
    expectSame({program("shell_habit")});
}

TEST_F(RealPrograms, PythonRunsCommandsAndCatchesCtrlC) {
    const auto script = sandbox.write("habits.py", R"(import os, signal, subprocess, sys, time
from mpi4py import MPI
seen = [subprocess.run(["sh", "-c", "exit 3"]).returncode, os.system("true")]
try:
    subprocess.run(["/no/such"])
except FileNotFoundError:
    sys.excepthook(*sys.exc_info())
try:
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(60)
except KeyboardInterrupt:
    seen.append("caught")
MPI.COMM_WORLD.Barrier()
os.write(1, f"{seen}\n".encode())
)");
    expectSame({"/usr/bin/python3", script});
}

TEST_F(RealPrograms, Hpcc) {
    const auto input = io::readFile("/usr/share/doc/hpcc/examples/_hpccinf.txt");
    if (!input || !io::findProgram("hpcc")) {
        GTEST_SKIP() << "Debian's hpcc is not installed.";
    }
    auto small = *input;
    sandbox.write("hpccinf.txt", small.replace(small.find("1000 "), 4, "200 "));
    const auto results = [&](const io::Captured& run) {
        EXPECT_EQ(run.exit.code, 0) << run.out << run.err;
        const auto text = sandbox.read("hpccoutf.txt");
        std::filesystem::remove(sandbox.folder() + "/hpccoutf.txt");
        return sortedLines(text, [](std::string_view line) {
            return std::string(line.starts_with("Success=") || line.starts_with("HPL_RnormI=") ||
                                       line.starts_with("PTRANS_residual=") ||
                                       line.starts_with("MPIFFT_maxErr=")
                                   ? line
                                   : "");
        });
    };
    const auto alone = results(runJob({}, {"hpcc"}, 4));
    EXPECT_THAT(alone, testing::Contains("Success=1"));
    EXPECT_EQ(results(runDebugged({"hpcc"}, 4)), alone);
}

TEST_F(RealPrograms, Scalapack) {
    const std::string folder = "/usr/lib/x86_64-linux-gnu/scalapack/openmpi-tests/";
    for (const auto& [name, data] : {std::pair{"xdlu", "LU.dat"}, {"xzqr", "QR.dat"}}) {
        const auto input = io::readFile(folder + data);
        if (!input) {
            GTEST_SKIP() << "Debian's scalapack-mpi-test is not installed.";
        }
        sandbox.write(data, *input);
        expectSame({folder + name}, [](std::string_view line) { // without the times
            const bool result = line.starts_with("WALL");
            return result ? std::string(line.substr(0, 28)) + std::string(line.substr(line.rfind(' ')))
                          : std::string(line);
        });
    }
}

} // namespace
} // namespace rankdbg::test
