// However a local session ends, nothing of its job is left. Each Sandbox checks that as it closes.
#include "base/signal_names.hpp"
#include "support/debugger.hpp"

#include <csignal>
#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Ending : public testing::TestWithParam<std::tuple<int, std::string>> {};

TEST_P(Ending, LeavesNoProcessAndNoFile) {
    const auto& [signal, moment] = GetParam();
    const Sandbox sandbox;
    Debugger job(sandbox, {"-n", "3", program("ring"), "forever"});
    if (moment == "attaching") {
        job.await<event::Progress>();
    } else {
        job.must(moment == "running" ? "continue &" : "status");
    }
    if (signal == 0) {
        job.must("quit");
    } else {
        ::kill(job.pid(), signal);
    }
    const auto exit = job.wait();
    if (signal != SIGKILL) {
        EXPECT_EQ(exit.code, signal == 0 ? 0 : 128 + signal);
        EXPECT_THAT(sandbox.pidsOf("ring"), IsEmpty()); // already, as the session ends
        EXPECT_THAT(sandbox.pidsOf("gdb"), IsEmpty());
    }
    ASSERT_TRUE(eventually([&] { return sandbox.processes().empty(); }));
    EXPECT_TRUE(std::filesystem::is_empty(sandbox.folder() + "/state/sessions"));
    EXPECT_TRUE(std::filesystem::is_empty(sandbox.folder() + "/state/jobs"));
}

INSTANTIATE_TEST_SUITE_P(Local, Ending,
                         testing::Combine(testing::Values(0, SIGTERM, SIGHUP, SIGKILL),
                                          testing::Values("attaching", "running", "stopped")),
                         [](const auto& info) {
                             const int signal = std::get<0>(info.param);
                             return (signal == 0 ? "quit" : signalName(signal).substr(3)) +
                                    ('_' + std::get<1>(info.param));
                         });

TEST(Losing, TheAgentCostsTheRanksNoOutput) {
    const Sandbox sandbox;
    const auto wrapper = sandbox.write("wrapper", "#!/bin/sh\nexec \"$@\" > out.$OMPI_COMM_WORLD_RANK\n");
    Debugger job(sandbox, {"mpirun", "-n", "2", wrapper, program("ring"), "flood"});
    job.start();
    ::kill(sandbox.pidsOf("rankdbg-agent").at(0), SIGKILL);
    EXPECT_THAT(job.await<event::Lost>().reason, HasSubstr("agent"));
    EXPECT_EQ(job.status(), "0-1: lost");
    EXPECT_TRUE(eventually([&] { return sandbox.read("out.1").ends_with("rank 1 line 19999\n"); }));
}

} // namespace
} // namespace rankdbg::test
