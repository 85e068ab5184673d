// Tasks, timers, watches and streams. Timers fire in the order of their deadlines, so no test reads a clock.
#include "io/streams.hpp"

#include <csignal>
#include <fcntl.h>
#include <gtest/gtest.h>

namespace rankdbg::io {
namespace {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;

Task<int> sum(Task<int> first, Task<int> second) {
    const int left = co_await first;
    co_return left + co_await second;
}

Task<> logAround(Task<> awaited, std::string* log) {
    *log += "before";
    co_await awaited;
    *log += " after";
}

TEST(Task, WaitsForValuesThatComeInAnyOrder) {
    const Promise<int> first;
    const Promise<int> second;
    auto total = sum(first.task(), second.task());
    second.resolve(2);
    EXPECT_FALSE(total.done());
    first.resolve(40);
    ASSERT_TRUE(total.done());
    EXPECT_EQ(total.take(), 42);
}

TEST(Task, StartsAtOnceAndRunsToItsEndThoughNobodyAwaitsIt) {
    const Promise<> go;
    std::string log;
    logAround(go.task(), &log);
    EXPECT_EQ(log, "before");
    go.resolve();
    EXPECT_EQ(log, "before after");
}

TEST(Task, KeepsTheFirstValue) {
    const Promise<std::unique_ptr<int>> promise;
    promise.resolve(std::make_unique<int>(1));
    promise.resolve(std::make_unique<int>(2));
    EXPECT_EQ(*promise.task().take(), 1);
}

class OnLoop : public testing::Test {
public:
    // Runs all that is ready or due now.
    void settle() { loop.run(loop.sleep(2ms)); }
    Callback note(const char* word) {
        return [this, word] { log.emplace_back(word); };
    }

    Loop loop;
    Lines log;
    Pipe pipe = makePipe();
};

TEST_F(OnLoop, ATimerFiresOnceWithItsLatestCallback) {
    Timer timer(loop);
    timer.start(0ms, note("replaced"));
    timer.start(1ms, note("latest"));
    EXPECT_TRUE(timer.active());
    settle();
    EXPECT_EQ(log, Lines{"latest"});
    EXPECT_FALSE(timer.active());
}

TEST_F(OnLoop, ATimerThatIsAlreadyDueCanStillBeCancelledMovedOrDestroyed) {
    Timer first(loop);
    Timer cancelled(loop);
    Timer moved(loop);
    auto destroyed = std::make_unique<Timer>(loop);
    first.start(-1h, [&] {
        log.emplace_back("first");
        cancelled.cancel();
        moved.start(1h, note("moved"));
        destroyed.reset();
    });
    for (Timer* timer : {&cancelled, &moved, destroyed.get()}) {
        timer->start(0ms, note("stale"));
    }
    settle();
    EXPECT_EQ(log, Lines{"first"});
    EXPECT_TRUE(moved.active());
}

TEST_F(OnLoop, ASignalReachesItsLatestHandler) {
    loop.onSignal(SIGUSR1, note("replaced"));
    loop.onSignal(SIGUSR1, note("latest"));
    ASSERT_EQ(std::raise(SIGUSR1), 0);
    loop.runUntil([&] { return !log.empty(); });
    EXPECT_EQ(log, Lines{"latest"});
}

TEST_F(OnLoop, AWatchLeavesTheDescriptorsFlagsAlone) {
    for (const int flag : {0, O_NONBLOCK}) {
        const int fd = pipe.read.get();
        ASSERT_EQ(::fcntl(fd, F_SETFL, flag), 0);
        {
            Watch watch(loop, fd, Watch::For::Reading);
            watch.once(note("ready"));
            settle();
            EXPECT_EQ(::fcntl(fd, F_GETFL) & O_NONBLOCK, flag);
        }
        EXPECT_EQ(::fcntl(fd, F_GETFL) & O_NONBLOCK, flag);
    }
    EXPECT_EQ(log, Lines{});
}

TEST_F(OnLoop, AWatchFiresAgainForBytesThatAreStillUnread) {
    Watch watch(loop, pipe.read.get(), Watch::For::Reading);
    watch.once(note("first"));
    ASSERT_TRUE(writeAll(pipe.write.get(), "x"));
    loop.runUntil([&] { return log.size() == 1; });
    watch.once(note("second"));
    loop.runUntil([&] { return log.size() == 2; });
    EXPECT_EQ(log, (Lines{"first", "second"}));
}

TEST_F(OnLoop, AWatchIsSilentOnceCancelledOrDestroyed) {
    ASSERT_TRUE(writeAll(pipe.write.get(), "x"));
    Watch cancelled(loop, pipe.read.get(), Watch::For::Reading);
    cancelled.once(note("cancelled"));
    cancelled.cancel();
    Watch(loop, pipe.read.get(), Watch::For::Reading).once(note("destroyed"));
    settle();
    EXPECT_EQ(log, Lines{});
}

// As standard input is in `rankdbg < /dev/null`.
TEST_F(OnLoop, AReaderTakesAFileThatEpollRefuses) {
    const Reader reader(
        loop, Fd(::open("/dev/null", O_RDONLY | O_CLOEXEC)), [&](auto) { log.emplace_back("data"); },
        note("end"));
    loop.runUntil([&] { return !log.empty(); });
    EXPECT_EQ(log, Lines{"end"});
}

TEST_F(OnLoop, AWriterQueuesWhatThePipeCannotHoldAndKeepsItsOrder) {
    std::string sent;
    std::string received;
    auto writer = std::make_unique<Writer>(loop, std::move(pipe.write));
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        const std::string block(50000, letter);
        sent += block;
        writer->write(block);
    }
    bool drained = false;
    writer->onDrained = [&] { drained = true; };
    const Reader reader(
        loop, std::move(pipe.read), [&](auto bytes) { received += bytes; }, note("end"));
    loop.runUntil([&] { return drained; });
    writer.reset();
    loop.runUntil([&] { return !log.empty(); });
    EXPECT_TRUE(received == sent) << received.size() << " of " << sent.size() << " bytes";
}

TEST_F(OnLoop, AWriterSurvivesAClosedPeer) {
    pipe.read.reset();
    Writer writer(loop, std::move(pipe.write));
    bool drained = false;
    writer.onDrained = [&] { drained = true; };
    writer.write("lost");
    EXPECT_TRUE(drained);
}

TEST_F(OnLoop, APausedReaderGivesBytesOnlyWhenDrained) {
    Reader reader(
        loop, std::move(pipe.read), [&](auto bytes) { log.emplace_back(bytes); }, note("end"));
    reader.pause();
    ASSERT_TRUE(writeAll(pipe.write.get(), "held"));
    settle();
    EXPECT_EQ(log, Lines{});
    pipe.write.reset();
    reader.drain();
    EXPECT_EQ(log, (Lines{"held", "end"}));
}

TEST(LineSplitter, JoinsPiecesAndBoundsALineThatNeverEnds) {
    Lines lines;
    LineSplitter splitter([&](auto line) { lines.emplace_back(line); }, 8);
    for (const auto* piece : {"on", "e\n\ntw", "o\n", "far too ", "long", "last"}) {
        splitter.feed(piece);
    }
    splitter.finish();
    EXPECT_EQ(lines, (Lines{"one", "", "two", "far too long", "last"}));
}

} // namespace
} // namespace rankdbg::io
