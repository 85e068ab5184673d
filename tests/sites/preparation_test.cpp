// What is asked before a job starts: --site, --dry-run, --cwd, --env and --read-options.
#include "sites/site.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Preparation, TheFolderAndTheEnvironmentReachTheRanks) {
    const Sandbox sandbox;
    std::filesystem::create_directory(sandbox.folder() + "/run");
    sandbox.write("run/wrapper", "#!/bin/sh\necho \"$GREETING\" > said\nexec " + shellQuote(program("ring")));
    const auto ran = sandbox.rankdbg(
        {"--batch", "-ex", "status", "--cwd", "run", "--env", "GREETING=a b=c", "-n", "1", "./wrapper"});
    EXPECT_TRUE(ran.exit.clean()) << ran.err;
    EXPECT_EQ(sandbox.read("run/said"), "a b=c\n");
    EXPECT_THAT(sandbox.rankdbg({"--cwd", "nowhere", "./a"}).err, HasSubstr("Cannot change to nowhere"));
    EXPECT_THAT(sandbox.rankdbg({"--env", "=1", "./a"}).err, HasSubstr("NAME=VALUE"));
}

TEST(Preparation, OptionsAreToldFromTheProgramsWords) {
    const Sandbox sandbox;
    EXPECT_THAT(
        sandbox.rankdbg({"--read-options", "--no-record", "-n4", "./a", "--remote", "x"}).out,
        HasSubstr(R"([{"name":"no-record"},{"name":"ntasks","value":"4"}],"words":["./a","--remote","x"])"));
    EXPECT_THAT(sandbox.rankdbg({"--read-options", "attach", "12", "--remote=h"}).out,
                HasSubstr(R"([{"name":"remote","value":"h"}],"action":"attach","words":["12"])"));
    EXPECT_EQ(sandbox.rankdbg({"--read-options", "--nonsense"}).exit.code, 2);
}

TEST_F(Site, ADryRunShowsTheScriptAndTheSiteItsJobs) {
    const auto plan =
        sandbox->rankdbg({"--dry-run", "--submit", "slurm", "-n", "2", "--module", "gcc", program("ring")});
    EXPECT_THAT(plan.out,
                testing::AllOf(testing::StartsWith("sbatch "), HasSubstr("--ntasks=2"),
                               HasSubstr("rankdbg_load gcc"), HasSubstr("-n 2 " + program("ring"))));
    EXPECT_TRUE(cluster->queuedJobs().empty());

    const auto site = [this] { return sandbox->rankdbg({"--site", "--json"}).out; };
    EXPECT_THAT(site(), testing::AllOf(HasSubstr(R"("type":"partition","scheduler":"slurm")"),
                                       Not(HasSubstr(R"("running-job","scheduler":"slurm")"))));
    const std::string id(trim(onLogin({"sbatch", "--parsable", "--job-name=mine", "--wrap=sleep 600"}).out));
    EXPECT_TRUE(eventually(
        [&] { return site().find(R"("name":")" + id + R"(","detail":"mine on )") != std::string::npos; }));
    EXPECT_TRUE(onLogin({"scancel", id}).exit.clean());
    EXPECT_TRUE(queueEmpties());
}

} // namespace
} // namespace rankdbg::test
