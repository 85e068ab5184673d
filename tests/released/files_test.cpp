// The released report, job record, configuration and scheduler description.
#include "guard/ledger_entry.hpp"
#include "io/files.hpp"
#include "released/fixtures.hpp"
#include "support/sandbox.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test::released {
namespace {

using testing::HasSubstr;

Json onlyEvent(const io::Captured& run, const std::string& type) {
    const auto events = ofType(jsonLines(run.out), type);
    EXPECT_EQ(events.size(), 1) << run.out << run.err;
    return events.at(0);
}

TEST(Released, TheReportIsWrittenAgainWhole) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"--batch", "--report", "again.json", "--report", "again.txt",
                                      "--report", "again.html", fixturePath("report.json")});
    ASSERT_TRUE(run.exit.clean()) << run.err;
    EXPECT_EQ(losses(Json::parse(fixtureText("report.json")), Json::parse(sandbox.read("again.json"))), "");
    for (const auto* form : {"again.txt", "again.html"}) {
        for (const auto* part : {"Deadlock: ranks 0-3 can never go on.", "mpirun -n 4 ./cycle_before_barrier",
                                 "waits for a message from 3", "cycle_before_barrier.c:7"}) {
            EXPECT_THAT(sandbox.read(form), HasSubstr(part)) << form;
        }
    }
}

TEST(Released, TheReportAnswersRequests) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"serve", fixturePath("report.json")}, R"({"id":1,"request":"where"}
{"id":2,"request":"status"}
{"id":3,"request":"locals","scope":"both"}
{"id":4,"request":"print","expression":"rank"}
{"id":5,"request":"queues"}
)");
    const auto report = Json::parse(fixtureText("report.json"));
    const auto& snapshot = report.at("snapshots").at(0);
    const auto events = jsonLines(run.out);
    const auto results = ofType(events, "result");
    ASSERT_EQ(results.size(), 5) << run.out << run.err;
    EXPECT_EQ(losses(snapshot.at("stacks"), results[0].at("groups")), "");
    EXPECT_EQ(losses(snapshot.at("status"), results[1].at("groups")), "");
    EXPECT_EQ(losses(snapshot.at("frames").at(0).at("variables"), results[2].at("variables")), "");
    EXPECT_EQ(losses(snapshot.at("watches").at(1).at("groups"), results[3].at("groups")), "");
    EXPECT_EQ(losses(snapshot.at("queues"), onlyEvent(run, "queues")), "");
    EXPECT_EQ(losses(snapshot.at("diagnosis"), onlyEvent(run, "diagnosis")), "");
    EXPECT_EQ(losses(report.at("ready"), onlyEvent(run, "ready")), "");
    EXPECT_EQ(losses(snapshot.at("stops"), ofType(events, "stopped")), "");
    EXPECT_EQ(losses(snapshot.at("watches"), ofType(events, "watch")), "");
}

TEST(Released, TheJobRecordIsListed) {
    const Sandbox sandbox;
    sandbox.write("state/jobs/01f5fe3f5075abd3.json", fixtureText("job-01f5fe3f5075abd3.json"));
    const auto listed = Json::parse(R"({"scheduler":"local","id":"20353","program":"outlier","host":"node1",
                                        "submitted":1798350557,"session_pid":20349,"session":"elsewhere"})");
    EXPECT_EQ(losses(listed, onlyEvent(sandbox.rankdbg({"jobs", "--json"}), "recorded-job")), "");
}

// No command shows the fields that only a guard or `rankdbg cleanup` acts on.
TEST(Released, TheJobRecordIsWrittenAgainWhole) {
    const Sandbox sandbox;
    ::setenv("RANKDBG_STATE_DIR", (sandbox.folder() + "/state").c_str(), 1);
    const auto entry =
        launcher::readEntry(sandbox.write("01f5fe3f5075abd3.json", fixtureText("job-01f5fe3f5075abd3.json")));
    ASSERT_TRUE(entry) << entry.error().message;
    EXPECT_TRUE(launcher::writeEntry(*entry));
    ::unsetenv("RANKDBG_STATE_DIR");
    EXPECT_EQ(losses(Json::parse(fixtureText("job-01f5fe3f5075abd3.json")),
                     Json::parse(sandbox.read("state/jobs/01f5fe3f5075abd3.json"))),
              "");
}

TEST(Released, TheConfigurationGivesEveryOption) {
    const Sandbox sandbox;
    const auto read =
        onlyEvent(sandbox.rankdbg({"--read-options", "--config", fixturePath("config.toml")}), "options");
    EXPECT_EQ(losses(Json::parse(R"({"words":["./solver","in.nml"],"options":[
        {"name":"ex","value":"break halo"}, {"name":"ex","value":"display residual"},
        {"name":"module","value":"gcc"}, {"name":"module","value":"openmpi"}, {"name":"ntasks","value":"8"},
        {"name":"stop","value":"single"}, {"name":"submit","value":"gridengine"}, {"name":"time","value":"20"}]})"),
                     read),
              "");
}

TEST(Released, TheConfigurationAndTheSchedulerDescriptionShapeTheJob) {
    Sandbox sandbox;
    sandbox.environment["RANKDBG_SCHEDULER_DIR"] = fixturePath("");
    // A dry run looks for these programs, and runs none of the scheduler's.
    for (const auto* name : {"solver", "bin/qsub", "bin/qstat", "bin/qdel", "bin/qconf"}) {
        sandbox.write(name, "#!/bin/sh\nexit 1\n");
    }
    sandbox.environment["PATH"] = sandbox.folder() + "/bin:" + io::environmentVariable("PATH").value_or("");
    const auto plan =
        onlyEvent(sandbox.rankdbg({"--config", fixturePath("config.toml"), "--dry-run", "--json"}), "plan");
    for (const auto* part : {"qsub ", " -pe orte 8 ", " -l 'h_vmem=4G' ", " -l 'h_rt=00:20:00' ", " gcc\n",
                             " openmpi\n", " -n 8 ./solver in.nml\n"}) {
        EXPECT_THAT(plan.at("text").get<std::string>(), HasSubstr(part));
    }

    sandbox.write("job.sh", "#!/bin/sh\n#$ -l h_vmem=1G\nmpirun ./solver\n");
    const auto own = onlyEvent(
        sandbox.rankdbg({"--submit", "gridengine", "--script", "job.sh", "--dry-run", "--json"}), "plan");
    EXPECT_THAT(own.at("submit").dump(), testing::Not(HasSubstr("h_vmem=4G"))) << "the default's `unless`";
}

} // namespace
} // namespace rankdbg::test::released
