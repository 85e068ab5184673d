// Past a limit the request is refused, and the session goes on.
#include "api/json.hpp"
#include "support/debugger.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

std::string times(int count, const std::string& text) {
    std::string all;
    for (int i = 0; i < count; ++i) {
        all += text;
    }
    return all;
}

TEST(Limits, OfExpressionsAndRankSets) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"-n", "2", product("rankdbg-example")});
    job.start();
    EXPECT_THAT(job.run("focus 0-99999999999").error.value(), HasSubstr("ranks go up to 16777215"));
    const auto nested = [](int depth) { return times(depth, "abs(") + "-1" + times(depth, ")"); };
    EXPECT_EQ(job.print(nested(200)), "0-1: 1");
    EXPECT_EQ(job.print(times(8000, "1+") + '1'), "0-1: 8001");
    for (const std::string command : {"print ", "display ", "watch ", "break relax if ", "trace relax "}) {
        EXPECT_THAT(job.run(command + nested(3000)).error.value(), HasSubstr("200 levels")) << command;
        EXPECT_THAT(job.run(command + times(100000, "1+") + '1').error.value(),
                    HasSubstr("16384 characters"));
    }
    EXPECT_EQ(job.print("6 * 7"), "0-1: 42");
    EXPECT_EQ(job.quit(), 0);
}

TEST(Limits, OfARequest) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"-n", "1", program("ring")});
    // Its end would be a request by itself.
    job.send('x' + std::string(std::size_t{65} << 20U, ' ') + encodeRequest(1000, "quit"));
    job.send(R"({"id":1001,"command":"help","more":)" + times(100000, "[") + times(100000, "]") + '}');
    job.send(R"({"id":1002,"command":"print 1","more":[)" + times(300000, "{},") + "{}]}");
    EXPECT_EQ(job.print("6 * 7"), "0: 42");
    const auto results = job.all<event::CommandResult>();
    ASSERT_EQ(results.size(), 4);
    EXPECT_THAT(results[0].error.value(), HasSubstr("at most 64 MB"));
    EXPECT_THAT(results[1].error.value(), HasSubstr("nested more than 32 deep"));
    EXPECT_EQ(summary(results[2]), "0: 1");
    EXPECT_EQ(job.quit(), 0);
}

TEST(Limits, OfASavedReport) {
    const Sandbox sandbox;
    sandbox.write("deep.json",
                  R"({"format":"rankdbg-report","version":)" + times(500000, "[") + times(500000, "]") + '}');
    const auto opened = sandbox.rankdbg({"--batch", "deep.json"});
    EXPECT_EQ(opened.exit.code, 2);
    EXPECT_THAT(opened.err, HasSubstr("nested more than 32 deep"));
}

TEST(Limits, ACallThatNeverReturnsCanBeForbiddenOrAbandoned) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"-n", "1", program("ring")});
    job.start();
    const auto resultOf = [&](int id) {
        return job.await<event::CommandResult>([id](const auto& result) { return result.id == id; });
    };
    job.send(R"j({"id":1000,"request":"print","expression":"square(3)","calls":false})j");
    EXPECT_FALSE(resultOf(1000).ok);
    EXPECT_EQ(job.print("square(3)"), "0: 9");

    job.send(encodeRequest(1001, R"(print misbehave("forever", 0))"));
    job.await<event::Output>([](const auto& output) { return output.text == "looping\n"; });
    job.send(R"({"id":1002,"request":"interrupt","abandon":true})");
    EXPECT_FALSE(resultOf(1001).ok);
    EXPECT_EQ(job.print("square(4)"), "0: 16");
    EXPECT_EQ(job.quit(), 0);
}

} // namespace
} // namespace rankdbg::test
