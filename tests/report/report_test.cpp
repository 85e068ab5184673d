// What an unattended run leaves behind, and reading that again.
#include "report/fixture.hpp"

#include "io/files.hpp"

#include <filesystem>

namespace rankdbg::test {
namespace {

using namespace std::chrono_literals;

TEST(Reports, AHealthyJobWritesWhatItWritesAlone) {
    const Sandbox sandbox;
    const Words line = {"mpirun", "-n", "2", program("unruly")};
    const auto alone = io::capture(sandbox.command(line), 60s).value();
    Words arguments = {"--batch", "--report", "r.json"};
    arguments.insert(arguments.end(), line.begin(), line.end());
    const auto debugged = sandbox.rankdbg(arguments);
    EXPECT_THAT(alone.out, testing::EndsWith("\r\nno newline"));
    EXPECT_EQ(debugged.out, alone.out);
    EXPECT_EQ(debugged.err, alone.err);
    EXPECT_EQ(debugged.exit.code, 0);
    EXPECT_EQ(reportIn(sandbox).verdict.outcome, Outcome::Fine);
}

TEST(Reports, ACrashIsKeptInEveryFormatAndOpensAsASession) {
    Sandbox sandbox;
    sandbox.environment["TOKEN"] = "sesame-4711";
    const auto run = batch(sandbox,
                           {"--report", "r.json", "--report", "r.html", "--report", "r.txt", "--junit",
                            "r.xml", "-ex", "display step", "-ex",
                            "trace " + mark("heat.f90", "reduced") + " step, nx", "-ex", "continue"},
                           {product("rankdbg-example"), "crash", "4"});
    EXPECT_EQ(run.exit.code, 4) << run.err;
    for (const char* name : {"r.json", "r.html", "r.txt", "r.xml"}) {
        EXPECT_THAT(sandbox.read(name), AllOf(HasSubstr("Rank 1 failed: SIGSEGV in stencil::sweep"),
                                              HasSubstr("step 2 residual"), Not(HasSubstr("sesame"))))
            << name;
    }
    EXPECT_THAT(sandbox.read("r.txt"),
                AllOf(HasSubstr("heating = [1] 0x0"), HasSubstr("nx = [0] 128  [1] 127"),
                      HasSubstr("Trace 1, hit 2: [0] step = 2, nx = 128")));
    EXPECT_THAT(sandbox.read("r.html"), AllOf(HasSubstr("class=\"line here\""), HasSubstr("<polyline")));
    EXPECT_EQ(reportIn(sandbox).exitStatus, 4);

    Debugger saved(sandbox, Words{"r.json"});
    EXPECT_THAT(saved.start(), testing::StartsWith("1 SIGSEGV stencil.cpp:"));
    EXPECT_THAT(saved.where(), HasSubstr("1: stencil::sweep < relax < heat"));
    saved.must("focus 1");
    EXPECT_EQ(saved.print("heating"), "1: 0x0");
    saved.must("up 2");
    EXPECT_EQ(saved.print("step"), "1: 3");
    EXPECT_THAT(saved.ask<reply::Sources>("list").sources.at(0).lines,
                testing::Contains(HasSubstr("mark: call-relax")));
    EXPECT_EQ(saved.ask<reply::Failures>("failures").groups.at(0).value.signal, "SIGSEGV");
    EXPECT_THAT(saved.run("continue").error.value(), HasSubstr("saved report"));
    saved.send(R"({"id":99,"request":"source","path":")" + sandbox.folder() + "/r.txt\"}");
    EXPECT_FALSE(saved.await<event::CommandResult>([](const auto& result) { return result.id == 99; }).ok);
    saved.must("snapshot again.html");
    EXPECT_EQ(sandbox.read("again.html"), sandbox.read("r.html"));
    EXPECT_EQ(saved.quit(), 0);
}

TEST(Reports, ADeadlockComesWithItsGraphAndOnRequestTheEnvironment) {
    Sandbox sandbox;
    sandbox.environment["TOKEN"] = "sesame-4711";
    const auto run =
        batch(sandbox, {"--hang-after", "0.2", "--report-env", "--report", "r.json", "--report", "r.html"},
              {product("rankdbg-example"), "hang"});
    EXPECT_EQ(run.exit.code, 5) << run.err;
    EXPECT_THAT(run.out, HasSubstr("Deadlock"));
    EXPECT_EQ(reportIn(sandbox).verdict.outcome, Outcome::Deadlock);
    EXPECT_THAT(sandbox.read("r.html"),
                AllOf(HasSubstr("<path class=\"arrow\""), HasSubstr("tag 99"), HasSubstr("sesame-4711")));
    const auto again =
        sandbox.rankdbg({"--batch", "-ex", "why", "-ex", "queues", "-ex", "on 1 print tag", "r.json"});
    EXPECT_EQ(again.exit.code, 0) << again.err;
    EXPECT_THAT(again.out, AllOf(testing::StartsWith("Deadlock"), testing::EndsWith("\n1  99\n")));
}

TEST(Reports, TheProgramsTextStaysTextInABrowserAndInXml) {
    if ((!io::findProgram("chromium") || !io::findProgram("xmllint")) &&
        io::environmentVariable("CI") != "true") {
        GTEST_SKIP() << "This needs chromium and xmllint.";
    }
    Sandbox sandbox;
    EXPECT_EQ(
        batch(sandbox, {"--report", "r.html", "--junit", "r.xml"}, {program("unruly"), "<img id=planted>"})
            .exit.code,
        4);
    const auto xml =
        io::capture(sandbox.command({"xmllint", "--xpath", "string(//system-out)", "r.xml"}), 60s).value();
    EXPECT_THAT(xml.out, AllOf(HasSubstr("]]><img id=planted"), HasSubstr("^[[31m"), HasSubstr("& grün")))
        << xml.err;

    sandbox.environment["HOME"] = sandbox.folder();
    Words browser = {"chromium",
                     "--headless",
                     "--disable-gpu",
                     "--disable-quic",
                     "--no-first-run",
                     "--disable-background-networking",
                     "--disable-component-update",
                     "--disable-sync",
                     "--host-resolver-rules=MAP * ~NOTFOUND",
                     "--user-data-dir=browser",
                     "--dump-dom",
                     "file://" + sandbox.folder() + "/r.html"};
    if (::geteuid() == 0) {
        browser.emplace_back("--no-sandbox");
    }
    const auto page = io::capture(sandbox.command(browser), 100s).value();
    EXPECT_THAT(page.out,
                AllOf(HasSubstr("<title>Rank 0 failed: SIGSEGV"), HasSubstr("&lt;script&gt;document.title"),
                      HasSubstr("/* &lt;img id=planted"), HasSubstr("id=\"log\""), Not(HasSubstr("<img")),
                      Not(HasSubstr("<script")), Not(HasSubstr("://"))))
        << page.err;
}

TEST(Reports, AFileThatCannotBeWrittenIsKnownBeforeTheJobOrFailsIt) {
    const Sandbox sandbox;
    std::filesystem::create_directories(sandbox.folder() + "/folder.html");
    for (const auto& [name, why] : {std::pair{"r.pdf", ".html, .json or .txt"},
                                    {"nowhere/r.html", "No such file"},
                                    {"folder.html", "ordinary file"}}) {
        const auto run = batch(sandbox, {"--report", name}, {program("ring")});
        EXPECT_EQ(run.exit.code, 2);
        EXPECT_THAT(run.err, HasSubstr(why));
    }
    const auto run = sandbox.rankdbg({"--batch", "--report", "folder.html/r.txt", "sh", "-c",
                                      "mpirun -n 1 \"$0\" && mv folder.html moved", program("ring")});
    EXPECT_EQ(run.exit.code, 1);
    EXPECT_THAT(run.err, HasSubstr("Cannot write folder.html/r.txt"));
}

TEST(Reports, AJobThatDoesNotStartReplacesYesterdaysReport) {
    const Sandbox sandbox;
    sandbox.write("r.txt", "yesterday");
    EXPECT_EQ(batch(sandbox, {"--report", "r.txt"}, {program("ring"), "early"}).exit.code, 3);
    EXPECT_THAT(sandbox.read("r.txt"),
                AllOf(testing::StartsWith("The job did not start."), HasSubstr("cannot open the input")));
}

} // namespace
} // namespace rankdbg::test
