// Seeded random commands that race against hits and exits. RANKDBG_SOAK_COMMANDS, RANKDBG_SOAK_SEED and
// RANKDBG_SOAK_SESSIONS make the long runs.
#include "base/text.hpp"
#include "io/files.hpp"
#include "support/debugger.hpp"
#include "support/sanitized.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>

namespace rankdbg::test {
namespace {

constexpr int ranks = 3;

int setting(const char* name, int usual) {
    return parseInt(io::environmentVariable(name).value_or("")).value_or(usual);
}

std::string at(const char* name) {
    return mark("../robust/busy.c", name);
}

long kilobytesOf(int pid) {
    const auto status = io::readFile(fmt::format("/proc/{}/status", pid)).value();
    return std::stol(status.substr(status.find("RssAnon:") + 8));
}

// Breakpoint 1 is never touched, so each thread must stop there exactly once a lap.
class Soak : public testing::Test {
protected:
    void SetUp() override {
        job.emplace(sandbox, Words{"--grace", "1", "--stop", "single", "-n", std::to_string(ranks),
                                   program("busy"), std::to_string(laps)});
        job->must("break " + at("ticket"));
    }

    std::string someRanks() { return pick({"0", "1", "2", "0-1", "1-2", "all", "all", "all"}); }
    std::string pick(const Words& choices) { return choices[random() % choices.size()]; }

    std::string randomCommand() {
        const auto other = std::to_string(2 + lastBreakpoint - static_cast<int>(random() % 3) - 1);
        const auto edit = other == "1" || other == "0" || other == "-1" ? "99" : other;
        switch (random() % 12) {
        case 0:
            ++lastBreakpoint;
            return fmt::format("on {} {} {} --stop {}{}", someRanks(), pick({"break", "tbreak"}),
                               pick({at("stirred"), at("churned"), at("ticket")}), pick({"all", "single"}),
                               pick({"", " if $rank == 1", " if 0"}));
        case 1:
            return pick({"delete ", "delete ", "disable ", "enable "}) + edit;
        case 2:
        case 3:
            return "on " + someRanks() + pick({" interrupt", " interrupt &"});
        case 4:
        case 5:
            return "on " + someRanks() + ' ' +
                   pick({"where", "info locals", "print lap", "info threads", "status", "why"});
        case 6:
            return "on " + someRanks() + pick({" next &", " step &", " next &", " finish &"});
        default:
            return "on " + someRanks() + " continue &";
        }
    }

    void run(const std::string& command) {
        const auto result = job->run(command);
        if (const auto* set = result.as<reply::Breakpoints>(); set != nullptr && set->breakpoints &&
                                                               !set->breakpoints->empty() &&
                                                               command.find("break ") != std::string::npos) {
            // Few at a time, or the program would never get on.
            job->run("delete " + std::to_string(std::max(set->breakpoints->front().number.value - 3, 2)));
        }
    }

    // Every rank's stops at breakpoint 1, and that none stopped twice without running in between.
    void expectEachStopOnce() {
        std::vector<int> hits(ranks);
        RankSet running = RankSet::firstN(ranks);
        for (const auto& event : job->events()) {
            if (const auto* resumed = std::get_if<event::Running>(&event)) {
                EXPECT_FALSE(resumed->ranks.intersects(running));
                running |= resumed->ranks;
            } else if (const auto* stopped = std::get_if<event::Stopped>(&event)) {
                EXPECT_EQ((stopped->ranks - running).toString(), "");
                EXPECT_FALSE(stopped->stop.failure() || stopped->stop.note)
                    << stopped->stop.note.value_or("");
                running -= stopped->ranks;
                for (const auto rank : stopped->ranks.list()) {
                    hits[static_cast<std::size_t>(rank.value)] +=
                        stopped->stop.breakpoint == BreakpointId{1} ? 1 : 0;
                }
            }
        }
        EXPECT_THAT(hits, testing::Each(2 * laps));
    }

    const int commands = setting("RANKDBG_SOAK_COMMANDS", 400);
    const int laps = commands / 25;
    std::mt19937 random{static_cast<unsigned>(setting("RANKDBG_SOAK_SEED", 1))};
    int lastBreakpoint = 1;
    Sandbox sandbox;
    std::optional<Debugger> job;
};

TEST_F(Soak, NoStopIsLostOrDoubledAndTheResultStands) {
    const auto alone = io::capture(sandbox.command({"mpirun", "-n", std::to_string(ranks), program("busy"),
                                                    std::to_string(laps)}),
                                   std::chrono::minutes(1))
                           .value()
                           .out;
    const auto agent = sandbox.pidsOf("rankdbg-agent").at(0);
    const auto ended = [&] {
        RankSet exited;
        for (const auto& event : job->all<event::Exited>()) {
            exited |= event.ranks;
        }
        return exited.size() == ranks;
    };
    long early = 0;
    for (int sent = 0; sent < commands; ++sent) {
        run(randomCommand());
        early = sent == commands / 4 ? kilobytesOf(job->pid()) + kilobytesOf(agent) : early;
    }
    if (!sanitized) { // AddressSanitizer holds freed memory back
        EXPECT_LT(kilobytesOf(job->pid()) + kilobytesOf(agent), early + 2048);
    }
    for (const auto& breakpoint : job->ask<reply::Breakpoints>("info breakpoints")
                                      .breakpoints.value_or(std::vector<BreakpointInfo>())) {
        if (breakpoint.number.value != 1) {
            job->run("delete " + std::to_string(breakpoint.number.value));
        }
    }
    // A rank in mid-step would stop at the step's end, and `continue` would wait for the others, who need it.
    job->run("interrupt");
    job->run("wait");
    while (!ended()) {
        job->run("continue");
    }
    expectEachStopOnce();
    EXPECT_EQ(job->status(), "0-2: exited");
    std::string printed;
    for (const auto& output : job->all<event::Output>()) {
        for (int copy = 0; copy < output.ranks.size(); ++copy) {
            printed += output.text;
        }
    }
    EXPECT_EQ(printed, alone);
    EXPECT_EQ(job->quit(), 0);
}

TEST(Sessions, ManyInARowLeaveNothing) {
    for (int session = 0; session < setting("RANKDBG_SOAK_SESSIONS", 2) && !HasFailure(); ++session) {
        const Sandbox sandbox;
        Debugger job(sandbox, {"--grace", "20000", "-n", "2", program("busy"), "1"});
        job.start();
        job.must("tbreak " + at("stirred"));
        EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("stirred")) << session;
        if (session % 2 == 0) {
            EXPECT_EQ(job.go("continue"), "0-1 exited 0") << session;
        }
        EXPECT_EQ(job.quit(), 0) << session;
    }
}

} // namespace
} // namespace rankdbg::test
