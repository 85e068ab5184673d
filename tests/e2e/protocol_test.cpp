// What the protocol gives a client so that it need not guess: settled, state, frame, thread, error_kind,
// timeout.
#include "e2e/ring.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

class Protocol : public testing::Test {
protected:
    Debugger& start(const Words& launch) {
        Words arguments = {"--grace", "1500", "--batch", "-n"};
        arguments.insert(arguments.end(), launch.begin(), launch.end());
        job.emplace(sandbox, arguments).start();
        return *job;
    }

    // The types of the events that a command brings, each run of one type once.
    std::string eventsOf(const std::string& command) {
        const auto from = job->events().size();
        job->run(command);
        Words names;
        for (auto index = from; index < job->events().size(); ++index) {
            names.emplace_back(
                std::visit([](const auto& event) { return event.name; }, job->events()[index]));
        }
        std::erase(names, "output");
        names.erase(std::unique(names.begin(), names.end()), names.end());
        return join(names, " ");
    }

    Sandbox sandbox;
    std::optional<Debugger> job;
};

TEST_F(Protocol, SettledFollowsAllThatGoesWithAStop) {
    auto& job = start({"2", program("ring")});
    EXPECT_EQ(job.all<event::Settled>().size(), 1U) << "the first stop";
    job.must("display offset");
    job.must("tbreak square");
    EXPECT_EQ(eventsOf("continue"), "running stopped watch breakpoints settled result");
    EXPECT_EQ(eventsOf("until nowhere"), "running stopped settled result") << "no rank has moved";
    job.must("on 0 break " + at("finalize"));
    job.must("on 1 break " + at("finalize"));
    EXPECT_EQ(eventsOf("continue"), "running stopped watch settled result");
    EXPECT_THAT(eventsOf("continue"), testing::StartsWith("running exited settled"));
}

TEST_F(Protocol, StateDrawsTheJobInOneResult) {
    auto& job = start({"3", program("ring")});
    job.must("display offset");
    job.must("on 1 break --stop single square");
    job.must("continue");
    job.must("on 1 up");
    job.must("focus 1-2");
    const auto state = replyOf<reply::State>(job.request(R"("request":"state")"));
    EXPECT_EQ(state.job.value().scheduler, "local");
    EXPECT_EQ(state.ranks.toString() + " " + state.focus.toString(), "0-2 1-2");
    EXPECT_EQ(state.size, 3);
    EXPECT_EQ(ranksOf(state.hosts), state.ranks);
    EXPECT_EQ(summary(state.groups), "0,2: running; 1: stopped");
    EXPECT_EQ(summary(state.stops), "1: " + at("square"));
    EXPECT_EQ(summary(state.frames), "1: " + at("add"));
    EXPECT_EQ(state.breakpoints.at(0).location, "square");
    EXPECT_EQ(summary(state.watches.at(1).groups), "1: 100");
}

TEST_F(Protocol, ARequestLooksAtAFrameAndTheSelectionStays) {
    auto& job = start({"2", program("ring")});
    job.must("tbreak square if n == 2");
    job.must("continue");
    EXPECT_EQ(summary(job.request(R"("request":"print","expression":"lap + me","frame":1)")), "0: 2; 1: 3");
    EXPECT_EQ(summary(job.request(R"("command":"print @0(me) + count","frame":1)")), "0-1: 2");
    EXPECT_EQ(variablesOf(job.request(R"("command":"info args","frame":1)")).at(0).name, "argc");
    const auto listed = replyOf<reply::Sources>(job.request(R"("request":"list","frame":1)")).sources.at(0);
    EXPECT_EQ("ring.c:" + std::to_string(listed.line.value()), at("add"));
    EXPECT_EQ(job.request(R"("command":"print n","frame":9)").errorKind, ErrorKind::NotFound);
    EXPECT_EQ(summary(job.must("frame")), "0-1: " + at("square"));
    EXPECT_EQ(job.print("n"), "0-1: 2");
}

TEST_F(Protocol, ARequestLooksAtAThreadAndTheSelectionStays) {
    auto& job = start({"1", program("threads")});
    job.must("tbreak " + mark("threads.c", "add") +
             " if id == 0"); // past the barrier, so every thread has its share
    job.must("continue");
    // The others may have left the parallel region, but never through main.
    const auto other =
        replyOf<reply::Stacks>(job.request(R"("request":"where","thread":2)")).groups.at(0).value.value();
    EXPECT_NE(other.frames.back().place.function, "main");
    EXPECT_THAT(other.threads.value().front().threads, testing::StartsWith("1"));
    job.must("thread 3");
    EXPECT_EQ(summary(job.request(R"("command":"print share","thread":1)")), "0: 1");
    EXPECT_EQ(job.request(R"("command":"print share","thread":99)").errorKind, ErrorKind::NotFound);
    EXPECT_EQ(job.ask<reply::ThreadChoice>("thread").groups.at(0).value.value().thread, 3);
}

TEST_F(Protocol, EachErrorHasItsKind) {
    auto& job = start({"2", program("ring"), "forever"});
    using enum ErrorKind;
    for (const auto& [command, kind] :
         std::vector<std::pair<std::string, ErrorKind>>{{"pirnt me", Invalid},
                                                        {"print 1 +", Invalid},
                                                        {"print nowhere", NoSymbol},
                                                        {"print *(int*)0", Unavailable},
                                                        {"break ring.c:9999", NoLine},
                                                        {"list nowhere", NoLocation},
                                                        {"delete 7", NotFound},
                                                        {"on 9 where", NotFound},
                                                        {"down", NotFound},
                                                        {"assert offset == 1", Assertion},
                                                        {"on 0 dump wide no/w.npy", File},
                                                        {"print " + std::string(20000, '1'), TooLarge}}) {
        EXPECT_EQ(job.run(command).errorKind, kind) << command.substr(0, 40);
    }
    job.must("on 1 continue &");
    const auto partial = job.must("print offset");
    EXPECT_EQ(partial.errorKind, std::nullopt);
    EXPECT_EQ(errorsIn(partial.reply).at(0).value.kind, Running);
}

TEST_F(Protocol, ARequestHasItsOwnDeadlineAndCancellation) {
    auto& job = start({"1", program("ring"), "forever"});
    job.must("tbreak " + at("after-laps"));
    job.must("continue");
    EXPECT_EQ(job.request(R"j("command":"print misbehave(how, 0)","timeout":0.1)j").errorKind,
              ErrorKind::TimedOut);
    job.send(R"j({"id":90,"command":"print misbehave(how, 1)"})j");
    job.send(R"({"request":"interrupt","abandon":true})");
    EXPECT_EQ(job.await<event::CommandResult>([](const auto& result) { return result.id == 90; }).errorKind,
              ErrorKind::Cancelled);
    EXPECT_EQ(job.print("me"), "0: 0") << "neither reaches the next request";

    const auto waited = job.request(R"("command":"continue","timeout":0.2)");
    EXPECT_EQ(waited.error, "Timed out after 0.2 s.");
    EXPECT_EQ(waited.errorKind, ErrorKind::TimedOut);
    EXPECT_EQ(job.request(R"("command":"wait","timeout":0)").errorKind, ErrorKind::Invalid);
}

} // namespace
} // namespace rankdbg::test
