// Jobs that we did not start, and jobs that we leave.
#include "sites/site.hpp"

#include <csignal>
#include <sys/wait.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

// A job of the test's own, which has reached its endless loop.
class Background {
public:
    Background(const Sandbox& sandbox, Words launchLine, int ranks) {
        launchLine.insert(launchLine.begin(), {"sh", "-c", R"(exec "$@" > job.out)", "sh"});
        pid = io::spawn(sandbox.command(launchLine)).value();
        EXPECT_TRUE(eventually([&] { return std::ranges::count(sandbox.read("job.out"), '\n') >= ranks; }));
    }
    ~Background() {
        if (pid != 0) {
            ::kill(pid, SIGTERM);
            finish();
        }
    }
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    int finish() {
        int status = 0;
        ::waitpid(std::exchange(pid, 0), &status, 0);
        return status;
    }

    int pid = 0;
};

// Attaches three times, leaving by `detach`, by being killed with breakpoints in, and by `quit`.
void attachRepeatedly(const Sandbox& sandbox, const Words& arguments, const std::string& hosts) {
    for (const std::string leaving : {"detach", "kill", "quit"}) {
        Debugger job(sandbox, arguments);
        job.must("break idle");
        job.must("continue");
        job.must("wait");
        EXPECT_EQ(job.ask<reply::Values>("print $host").groups.size(), split(hosts, ',').size());
        job.must("frame 2");
        EXPECT_EQ(job.print("offset - 100 * $rank"), "0-1: 0");
        EXPECT_FALSE(job.run("restart").ok);
        if (leaving == "kill") {
            ::kill(job.pid(), SIGKILL);
            EXPECT_TRUE(eventually([&] { return sandbox.pidsOf("gdb").empty(); }));
            continue;
        }
        job.must(leaving == "quit" ? "print released = 1" : "status");
        job.must(leaving);
        EXPECT_EQ(job.wait().code, 0);
    }
}

TEST(Attach, ByTheLaunchersPidThroughAWrapper) {
    const Sandbox sandbox;
    Background job(sandbox, {"mpirun", "-n", "2", "sh", "-c", R"("$0" forever; true)", program("ring")}, 2);
    attachRepeatedly(sandbox, {"attach", "--pid", std::to_string(job.pid)}, "here");
    EXPECT_EQ(job.finish(), 0);
    EXPECT_THAT(sandbox.read("job.out"), HasSubstr("token"));
    EXPECT_THAT(sandbox.rankdbg({"attach", "--pid", std::to_string(::getpid()), "--batch"}).err,
                HasSubstr("no MPI rank"));
    EXPECT_EQ(sandbox.rankdbg({"attach"}).exit.code, 2);
}

TEST_F(SshSite, ByTheLaunchersPidOnOtherHosts) {
    Background job(*sandbox, {"mpirun", "--host", "node1,node2", "-n", "2", program("ring"), "forever"}, 2);
    Debugger debugger(*sandbox, {"attach", "--pid", std::to_string(job.pid)});
    debugger.start();
    EXPECT_EQ(debugger.print("$host"), "0: node1; 1: node2");
    debugger.must("print released = 1");
    EXPECT_EQ(debugger.quit(), 0);
    EXPECT_EQ(job.finish(), 0);
}

TEST_F(Site, ByJobIdAfterADetach) {
    const auto script =
        sandbox->write("job.sh", "#!/bin/sh\n#SBATCH -N 2 -n 2 --output=job.out\nmpirun " + program("ring") +
                                     " forever\nmpirun " + program("binding_f08") + '\n');
    Debugger first(*sandbox, {"--submit", "slurm", "--script", script});
    first.must("break idle");
    first.must("continue");
    first.must("detach");
    EXPECT_EQ(first.wait().code, 0);
    const auto id = cluster->queuedJobs().at(0);
    EXPECT_THAT(sandbox->rankdbg({"jobs"}).out, HasSubstr("no jobs"));

    attachRepeatedly(*sandbox, {"attach", id, "--grace", "1500"}, "node1,node2");
    EXPECT_TRUE(queueEmpties());
    EXPECT_THAT(sandbox->read("job.out"), testing::AllOf(HasSubstr("token"), HasSubstr("hello 1")));
    const auto late = sandbox->rankdbg({"attach", id, "--batch"});
    EXPECT_EQ(late.exit.code, 3);
    EXPECT_THAT(late.err, HasSubstr(id));
}

} // namespace
} // namespace rankdbg::test
