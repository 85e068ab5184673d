// A front end's link to a session on the login node, through the cluster's own sshd. node2 plays the laptop.
#include "sites/site.hpp"

#include "api/json.hpp"
#include "base/remote_command.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class RemoteSite : public SshSite {
protected:
    [[nodiscard]] io::Launch linkTo(const std::string& host, const std::string& grace) const {
        Words serve = {
            "serve", "--grace", "1500",          "--submit", "slurm", "--submit-arg=--nodelist=node1",
            "-n",    "2",       program("ring"), "flood"};
        std::string script = "#!/bin/sh\nexec env"; // a login has none of the sandbox's variables
        for (const auto& [name, value] : sandbox->environment) {
            script += ' ' + shellQuote(name + '=' + value.value());
        }
        const auto there =
            sandbox->write("rankdbg there", script + ' ' + shellQuote(product("rankdbg")) + " \"$@\"\n");
        Words words = {std::string(sourceFolder) + "/tests/cluster/slurm-cluster", "exec-on",
                       cluster->directory(), "node2", product("rankdbg")};
        std::ranges::copy(linkArguments({host, sandbox->folder(), there, grace}, true, serve),
                          std::back_inserter(words));
        return {.argv = words};
    }

    static event::Question question(Debugger& job, int number) {
        return job.await<event::Question>([number](const auto& asked) { return asked.number == number; });
    }
};

TEST_F(RemoteSite, TheUserAnswersForTheHostKeyAndTheCode) {
    Debugger job(*sandbox, linkTo("two-factor", ""));
    EXPECT_THAT(question(job, 1).text, HasSubstr("fingerprint"));
    EXPECT_FALSE(question(job, 1).secret);
    job.send(encodeAnswer({1, "yes"}));
    EXPECT_TRUE(question(job, 2).secret);
    job.send(encodeAnswer({2, "wrong"}));
    question(job, 3);
    job.send(encodeAnswer({3, "314159"}));
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
    EXPECT_THAT(cluster->processesWith("314159"), testing::IsEmpty());
    EXPECT_EQ(onLogin({"grep", "-rl", "314159", sandbox->folder()}).out, "");
    EXPECT_EQ(job.quit(), 0);
    EXPECT_THAT(cluster->queuedJobs(), testing::IsEmpty());
}

TEST_F(RemoteSite, ACancelledLoginStartsNothing) {
    Debugger job(*sandbox, linkTo("two-factor", "60"));
    question(job, 1);
    job.send(encodeAnswer({1, std::nullopt}));
    job.awaitNotice("The login was cancelled");
    EXPECT_EQ(job.wait().code, 255);
    EXPECT_TRUE(eventually([&] {
        return cluster->processesWith("-- two-factor").empty() && cluster->processesWith("]:2222").empty();
    }));
}

TEST_F(RemoteSite, TheSessionOutlivesACutAndLosesNothing) {
    Debugger job(*sandbox, linkTo("shared", "30"));
    job.start();
    job.must("break " + at("after-barrier"));
    const auto id = cluster->queuedJobs();
    job.send(R"({"command":"continue"})"); // its 40,000 lines of output are under way at the cut
    job.await<event::Running>();
    cluster->cutLink("node2");
    job.send(R"({"id":900,"command":"print ++offset"})");
    job.awaitNotice("has dropped");
    cluster->restoreLink("node2");
    job.awaitNotice("is back");
    job.await<event::CommandResult>([](const auto& result) { return result.id == 900; });
    EXPECT_EQ(job.print("offset"), "0: 1; 1: 101");
    EXPECT_EQ(std::ranges::count(job.output("1"), '\n'), 20000);
    EXPECT_EQ(cluster->queuedJobs(), id);
    EXPECT_EQ(job.quit(), 0);
    EXPECT_THAT(cluster->queuedJobs(), testing::IsEmpty());
}

TEST_F(RemoteSite, AfterTheGraceTimeTheJobIsCancelled) {
    Debugger job(*sandbox, linkTo("login", "10"));
    job.start();
    cluster->cutLink("node2");
    job.awaitNotice("has dropped");
    EXPECT_EQ(cluster->queuedJobs().size(), 1U);
    job.awaitNotice("out of reach for 10 s");
    EXPECT_EQ(job.wait().code, 255);
    EXPECT_TRUE(queueEmpties());
    EXPECT_TRUE(eventually([&] { return cluster->processesWith("--keep").empty(); }));
}

} // namespace
} // namespace rankdbg::test
