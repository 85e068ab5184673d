// Programs that use mpi4py show Python's frames. RANKDBG_TEST_PYTHON names another interpreter that has
// mpi4py.
#include "harm/fixture.hpp"
#include "io/files.hpp"

namespace rankdbg::test {
namespace {

class PythonFrames : public HarmJob {
protected:
    Words script(const std::string& text) {
        return {io::environmentVariable("RANKDBG_TEST_PYTHON").value_or("/usr/bin/python3"),
                sandbox.write("größe.py", "from mpi4py import MPI\nworld = MPI.COMM_WORLD\n" + text)};
    }
};

TEST_F(PythonFrames, AHangNamesTheLines) {
    const auto text = ending(5, script(R"(class Grid:
    @property
    def size(self):
        return world.allreduce(
            5)
def measure(grid):
    return sum(map(lambda one: one.size, [grid]))
if world.rank == 0:
    measure(Grid())
world.recv(source=0)
)"),
                             2);
    EXPECT_THAT(text, testing::ContainsRegex("MPI_Probe|MPI_Mprobe"));
    EXPECT_THAT(text.substr(text.find("Deadlock")), AllOf(HasSubstr("größe.py:6"), HasSubstr("größe.py:12")));
    EXPECT_THAT(text, AllOf(HasSubstr("Grid.size"), HasSubstr("<lambda>"), HasSubstr("größe.py:11"),
                            Not(HasSubstr("_PyEval")), Not(HasSubstr("-g"))));
}

TEST_F(PythonFrames, AnUncaughtExceptionStopsWhereItWasRaised) {
    auto& job = start(script(R"(def divide(n):
    return 1 / n
def solve():
    return divide(world.rank)
solve()
world.Barrier()
)"),
                      2);
    job.must("continue");
    const auto stopped = job.await<event::Stopped>([](const auto& one) { return one.stop.failure(); });
    EXPECT_EQ(stopped.ranks.toString(), "0");
    EXPECT_EQ(stopped.stop.cause, "exception");
    EXPECT_EQ(stopped.stop.note, "ZeroDivisionError: division by zero");
    EXPECT_EQ(brief(stopped.stop.place), "größe.py:4");
    EXPECT_THAT(job.where(), HasSubstr("0: divide < solve < <module>"));
    for (const std::string command : {"on 0 print n", "on 0 info locals"}) {
        EXPECT_THAT(summary(job.run(command)), HasSubstr("cannot read Python's variables"));
    }
    EXPECT_THAT(job.transcript(), Not(HasSubstr("with -g")));
}

TEST_F(PythonFrames, AScriptIsFlaggedOnlyIfItChangesWhileItRuns) {
    EXPECT_THAT(ending(4, script("raise KeyError\n"), 1),
                AllOf(HasSubstr("größe.py:3"), Not(HasSubstr("may not match"))));
    EXPECT_THAT(ending(4, script("import os\nos.utime(__file__, (0, 4e9))\nraise KeyError\n"), 1),
                HasSubstr("größe.py changed after the job started"));
}

TEST_F(PythonFrames, ACrashInCompiledCodeNamesTheLineThatCalledIt) {
    EXPECT_THAT(ending(4, script("import ctypes\nctypes.string_at(8)\n"), 1),
                HasSubstr("SIGSEGV in <module> at größe.py:4"));
}

} // namespace
} // namespace rankdbg::test
