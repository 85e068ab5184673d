#include "api/json.hpp"
#include "client/client.hpp"
#include "ranks.hpp"

#include <gmock/gmock.h>

namespace rankdbg::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct FakeTransport : Transport {
    void write(std::string_view bytes) override { lines.emplace_back(bytes); }
    void closeInput() override { ++closes; }

    std::vector<std::string> lines;
    int closes = 0;
};

class ClientTest : public testing::Test {
public:
    ClientTest() { client.opened(); }

    void hear(Event event) { client.receive(std::make_shared<const Event>(std::move(event))); }

    // Ranks 0-3 are stopped, and the client has asked for the state as request 1.
    void becomeReady() {
        hear(event::Ready{ranks("0-3")});
        hear(event::Stopped{ranks("0-3")});
        hear(event::Settled{});
    }

    ResultHandler logAs(const std::string& name) {
        return [this, name](const SharedResult& result) { log.push_back(name + result->error.value_or("")); };
    }

    void askAboutStop(std::string_view set) {
        client.sendAtStop(command::Where{}, ranks(set), {}, logAs(std::string(set)),
                          [this] { log.emplace_back("stale"); });
    }

    FakeTransport transport;
    std::vector<std::string> log;
    std::function<void(const Event&)> onEvent = [](const Event&) {};
    Client client{transport,
                  {[this](const Event& event) { onEvent(event); },
                   [this](const std::string& advice) { log.push_back(advice); }}};
};

TEST_F(ClientTest, WritesOneLineThatNamesTheRanksAndTheFrame) {
    client.sendAtStop(command::Print{"n"}, ranks("1-2"), {.frame = 3, .thread = 2}, {});
    ASSERT_EQ(transport.lines.size(), 1);
    EXPECT_EQ(transport.lines[0].find('\n'), transport.lines[0].size() - 1);
    const auto request = decodeRequest(transport.lines[0], nullptr).request.value();
    EXPECT_EQ(std::get<command::Print>(request.command).expression, "n");
    EXPECT_EQ(request.ranks, "1-2");
    EXPECT_TRUE((request.at == Viewpoint{3, 2}));
}

TEST_F(ClientTest, GivesEachResultToItsOwnRequestOnce) {
    client.send({command::Status{}}, logAs("first"));
    client.sendText("echo hello", logAs("second"));
    for (const std::optional<std::int64_t> id : {std::optional<int>(), {2}, {2}, {99}, {1}}) {
        hear(event::CommandResult{.id = id});
    }
    client.closed();
    EXPECT_THAT(log, ElementsAre("second", "first"));
}

TEST_F(ClientTest, HandsOverTheTypedReplyOrAnEmptyOne) {
    const auto print = [&] {
        client.send(command::Print{"n"}, "all",
                    [&](const event::CommandResult& result, const reply::Values& values) {
                        log.push_back(values.groups.empty() ? firstErrorOf(result).message
                                                            : values.groups[0].value->value);
                    });
    };
    print();
    print();
    hear(event::CommandResult{.id = 1, .reply = reply::Values{{{ranks("0"), ValueText{"7"}}}}});
    hear(event::CommandResult{.id = 2, .ok = false, .error = "No such ranks."});
    EXPECT_THAT(log, ElementsAre("7", "No such ranks."));
}

TEST_F(ClientTest, TellsItsListenerAfterTheJobAndBeforeTheHandler) {
    onEvent = [&](const Event&) { log.push_back("heard with " + client.job().running().toString()); };
    client.send({command::Resume{}}, logAs("handled"));
    hear(event::Running{ranks("0-1")});
    hear(event::CommandResult{.id = 1});
    EXPECT_THAT(log, ElementsAre("heard with 0-1", "heard with 0-1", "handled"));
}

TEST_F(ClientTest, DropsOnlyTheAnswersAboutRanksThatHaveMoved) {
    becomeReady();
    askAboutStop("0-1");
    askAboutStop("2-3");
    hear(event::Running{ranks("1")});
    hear(event::Stopped{ranks("1")}); // at the same place, but it is another stop
    askAboutStop("1");
    for (const int id : {2, 3, 4}) {
        hear(event::CommandResult{.id = id});
    }
    EXPECT_THAT(log, ElementsAre("stale", "2-3", "1"));
}

TEST_F(ClientTest, ItsOwnResumeAndARestartMakeAnswersStale) {
    becomeReady();
    askAboutStop("0");
    client.continueAtOnce(ranks("0"));
    EXPECT_EQ(client.job().running().toString(), "0");
    hear(event::CommandResult{.id = 2});
    askAboutStop("3");
    client.beginRestart();
    hear(event::CommandResult{.id = 4});
    EXPECT_THAT(log, ElementsAre("stale", "stale"));
}

TEST_F(ClientTest, EndsEveryRequestWhenTheSessionGoesAndKeepsTheJob) {
    becomeReady();
    client.send({command::Status{}}, [&](const SharedResult& result) {
        EXPECT_EQ(result->errorKind, ErrorKind::Cancelled);
        client.send({command::Status{}}, logAs("again: "));
    });
    askAboutStop("0");
    client.closed();
    EXPECT_THAT(log, ElementsAre("again: The session has ended.", "0The session has ended."));
    EXPECT_EQ(client.job().stopped().toString(), "0-3");
    client.opened();
    EXPECT_TRUE(client.job().ranks.empty());
}

TEST_F(ClientTest, QuitsOnceAndStillTakesTheAnswersUnderWay) {
    client.send({command::Status{}}, logAs("answered"));
    client.quit();
    client.quit();
    hear(event::CommandResult{.id = 1});
    EXPECT_THAT(transport.lines, ElementsAre(HasSubstr("status"), HasSubstr("quit")));
    EXPECT_EQ(transport.closes, 1);
    EXPECT_THAT(log, ElementsAre("answered"));
}

TEST_F(ClientTest, SaysThatASessionWithoutStateIsTooOld) {
    hear(event::Ready{ranks("0-3")});
    EXPECT_THAT(transport.lines, ElementsAre(HasSubstr(R"("request":"state")")));
    hear(event::CommandResult{.id = 1, .ok = false, .error = "Cannot read the request"});
    EXPECT_THAT(log, ElementsAre(HasSubstr("must be updated")));
}

TEST_F(ClientTest, TakesNoOtherFailureForAgeAndAsksOnceASession) {
    becomeReady();
    hear(event::CommandResult{.id = 1, .ok = false, .error = "Given up.", .errorKind = ErrorKind::Cancelled});
    becomeReady();
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(transport.lines.size(), 1);
}

TEST_F(ClientTest, DoesNotLetItsCheckOfTheReleaseHoldUpAnInterrupt) {
    becomeReady();
    client.send({command::Interrupt{}});
    hear(event::CommandResult{.id = 1});
    client.send({command::Interrupt{}});
    const auto plain = HasSubstr(R"("abandon":false)");
    EXPECT_THAT(transport.lines,
                ElementsAre(HasSubstr("state"), HasSubstr(R"("abandon":true)"), plain, plain));
}

TEST(Results, NameTheErrorOfTheLowestRank) {
    const reply::Values values{{{ranks("0"), ValueText{"1"}},
                                {ranks("1"), fail(ErrorKind::NoSymbol, "No n.")},
                                {ranks("2"), fail("Other.")}}};
    EXPECT_TRUE((firstErrorOf({.reply = values}) == Error{"No n.", ErrorKind::NoSymbol}));
}

TEST(Results, TellWhatACommandPutsOutOfDate) {
    EXPECT_EQ(outdatedBy(command::SelectThread{}), Outdated::Stacks);
    EXPECT_EQ(outdatedBy(command::RawGdb{}), Outdated::Stacks);
    EXPECT_EQ(outdatedBy(command::Directory{}), Outdated::Stacks);
    EXPECT_EQ(outdatedBy(command::CallFunction{}), Outdated::Values);
    EXPECT_EQ(outdatedBy(command::Where{}), Outdated::Nothing);
}

} // namespace
} // namespace rankdbg::client
