// Scripts, exit statuses, JSON Lines, and the prompt on a real terminal.
#include "support/debugger.hpp"
#include "support/terminal.hpp"

#include "api/json.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

io::Captured batch(const Sandbox& sandbox, Words options, const std::string& how = "") {
    options.insert(options.end(), {"--batch", "--grace", "1500", "-n", "2", program("ring"), how});
    return sandbox.rankdbg(options);
}

TEST(Script, ExitStatuses) {
    const Sandbox sandbox;
    EXPECT_EQ(batch(sandbox, {}).exit.code, 0);
    EXPECT_EQ(batch(sandbox, {"-ex", "assert $size == 2"}).exit.code, 0); // ranks still live
    EXPECT_EQ(batch(sandbox, {"-ex", "assert $rank == 0"}).exit.code, 1);
    EXPECT_EQ(batch(sandbox, {"-ex", "nonsense", "-ex", "continue"}).exit.code, 1);
    EXPECT_EQ(batch(sandbox, {"-ex", "nonsense", "-ex", "continue"}, "crash").exit.code, 4);
    const auto exited = batch(sandbox, {}, "exit");
    EXPECT_EQ(exited.exit.code, 4);
    EXPECT_THAT(exited.out, HasSubstr("1  exited with code 10"));
    const auto stuck = batch(sandbox, {"--timeout", "5"}, "forever");
    EXPECT_EQ(stuck.exit.code, 5);
    EXPECT_THAT(stuck.out, HasSubstr("misbehave at ring.c"));
}

TEST(Script, FilesCommandsAndAConfigurationRunInOrder) {
    const Sandbox sandbox;
    sandbox.write("script", "\xEF\xBB\xBF# as Notepad saves it\r\n\r\n\tbreak square  \r\ncontinue");
    sandbox.write("job.toml", "version = 1\nntasks = 3\nbatch = true\ngrace = 1500\ncommand = ['" +
                                  program("ring") + "']\n");
    const auto run =
        sandbox.rankdbg({"--config", "job.toml", "-x", "script", "-ex", "p offset / 200", "-ex", "bt"});
    EXPECT_EQ(run.exit.code, 0) << run.err;
    EXPECT_THAT(run.out, testing::EndsWith("0-1  0\n2    1\n0-2  #1 main at " + mark("ring.c", "add") +
                                           "\n0-2  #0 square at " + mark("ring.c", "square") + '\n'));
    sandbox.write("job.toml", "\nntask = 3\n");
    EXPECT_THAT(sandbox.rankdbg({"--config", "job.toml"}).err,
                HasSubstr("job.toml:2: ntask: there is no such option. Did"));
}

TEST(Script, CommandsFromAPipeRunUntilItEnds) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"-n", "2", program("ring")}, "print 6 * 7\nquit\nprint 5 * 9\n");
    EXPECT_EQ(run.exit.code, 0);
    EXPECT_THAT(run.out, testing::EndsWith("0-1  42\n"));
}

TEST(Script, JsonIsAllThatStandardOutputHolds) {
    const Sandbox sandbox;
    const auto run = batch(
        sandbox, {"--json", "-ex", "print q", "-ex", "p 1+1", "-ex", "continue", "-ex", "quit"}, "talk");
    const auto lines = split(trim(run.out), '\n');
    EXPECT_EQ(lines.at(0), R"({"type":"hello","protocol":1})");
    Words results;
    for (const auto line : lines) {
        const auto event = decodeEvent(line);
        ASSERT_TRUE(event) << line;
        if (const auto* result = std::get_if<event::CommandResult>(&*event)) {
            results.push_back(result->command);
        }
    }
    EXPECT_THAT(results, testing::ElementsAre("print q", "p 1+1", "continue", "quit"));
    EXPECT_THAT(lines,
                testing::IsSupersetOf<std::string_view>({
                    R"({"type":"result","command":"p 1+1","ok":true,"groups":[{"ranks":"0-1","value":"2"}]})",
                    R"({"type":"output","ranks":"1","stream":"stdout","text":"out 1\n"})",
                    R"({"type":"exited","ranks":"0-1","code":0})",
                }));
}

TEST(Script, TheShippedDemoPasses) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"--batch", "--grace", "1500", "-x",
                                      std::string(sourceFolder) + "/examples/demo.rankdbg", "-n", "4",
                                      product("rankdbg-example")});
    EXPECT_EQ(run.exit.code, 0) << run.out << run.err;
    EXPECT_THAT(run.out,
                testing::AllOf(HasSubstr("0-2  128\n3    127\n"), HasSubstr("0-3  exited with code 0")));
}

TEST(Docs, TheCommandReferenceIsCurrent) {
    EXPECT_EQ(io::readFile(std::string(sourceFolder) + "/docs/commands.md").value(),
              Sandbox().rankdbg({"--command-reference"}).out)
        << "Run: build/bin/rankdbg --command-reference > docs/commands.md";
}

TEST(Serve, AnswersEveryLineOnceWhateverItHolds) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"-n", "2", program("ring")});
    job.send("not json");
    job.send(R"({"id":"a","request":"prnt"})");
    job.send(R"({"id":70,"request":"print","expression":"$rank + 1","ranks":"1"})");
    job.must("status");
    const auto results = job.all<event::CommandResult>();
    ASSERT_EQ(results.size(), 3U); // the harness skips the one whose id is text
    EXPECT_FALSE(results[0].ok);
    EXPECT_THAT(job.transcript(), HasSubstr(R"({"type":"result","id":"a","command":"prnt","ok":false)"));
    EXPECT_EQ(results[1].id, 70);
    EXPECT_EQ(summary(results[1]), "1: 2");
}

TEST(Prompt, EditsCompletesRemembersAndSurvivesCtrlC) {
    if (!io::findProgram("tmux")) {
        GTEST_SKIP() << "tmux is not installed.";
    }
    const Sandbox sandbox;
    Terminal terminal(sandbox, {product("rankdbg"), "-n", "2", program("ring"), "forever"});
    ASSERT_TRUE(terminal.endsWith("(rankdbg 0-1)"));
    terminal.type("on 1 pri\toffs\t");
    ASSERT_TRUE(terminal.endsWith("(rankdbg 0-1) on 1 print offset"));
    terminal.type("+ 5\n");
    ASSERT_TRUE(terminal.endsWith("1  5\n(rankdbg 0-1)"));
    terminal.press("Up");
    terminal.press("BSpace");
    terminal.type("7\n");
    ASSERT_TRUE(terminal.endsWith("1  7\n(rankdbg 0-1)"));
    terminal.type("half a line");
    ASSERT_TRUE(terminal.endsWith("half a line"));
    terminal.press("C-c");
    ASSERT_TRUE(terminal.endsWith("half a line\n(rankdbg 0-1)"));
    terminal.type("continue\n");
    ASSERT_TRUE(terminal.endsWith("looping"));
    terminal.press("C-c");
    ASSERT_TRUE(terminal.endsWith("0: $rank = [0] 0  [1] 1\n(rankdbg 0-1)"));
    terminal.type("focus 1\n");
    ASSERT_TRUE(terminal.endsWith("(rankdbg 1)"));
    terminal.press("C-d");
    ASSERT_TRUE(terminal.endsWith("status 0"));
    EXPECT_THAT(sandbox.pidsOf("ring"), testing::IsEmpty());
    EXPECT_THAT(sandbox.read("state/prompt/history"), HasSubstr("focus"));
}

} // namespace
} // namespace rankdbg::test
