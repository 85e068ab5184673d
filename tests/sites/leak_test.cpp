// The promise: whatever goes wrong at whatever moment, the job leaves the queue and its processes end.
#include "sites/site.hpp"

#include "io/files.hpp"
#include "io/streams.hpp"

#include <csignal>
#include <sys/wait.h>

namespace rankdbg::test {
namespace {

class Leak : public Site, public testing::WithParamInterface<std::tuple<std::string, std::string>> {
protected:
    [[nodiscard]] ClusterOptions needs() const override { return {.sshd = fault == "SshDropped"}; }

    [[nodiscard]] bool exists(const std::string& name) const {
        return std::filesystem::exists(sandbox->folder() + '/' + name);
    }

    // Commands that stall or fail, and otherwise are the real ones.
    void prepareCommands() {
        if (moment == "Submitting") {
            sandbox->write("bin/sbatch",
                           "#!/bin/sh\ncase \"$*\" in *--test-only*) exec /usr/bin/sbatch \"$@\";; esac\n"
                           "touch reached; until [ -e proceed ]; do sleep 0.02; done\n"
                           "id=$(/usr/bin/sbatch \"$@\") && touch submitted && echo \"$id\"\n");
        }
        if (fault == "CancelFails") {
            sandbox->write("bin/scancel",
                           "#!/bin/sh\nmkdir failed1 2>&- || mkdir failed2 2>&- || "
                           "exec /usr/bin/scancel \"$@\"\necho 'Socket timed out' >&2; exit 1\n");
        }
        sandbox->write("bin/slow-gdb",
                       "#!/bin/sh\ntouch " + sandbox->folder() + "/reached\nexec sleep 600\n");
        sandbox->environment["PATH"] = sandbox->folder() + "/bin:" + io::environmentVariable("PATH").value();
        sandbox->environment["QT_QPA_PLATFORM"] = "offscreen";
    }

    [[nodiscard]] Words clientCommand() const {
        Words words = {product("rankdbg"),
                       fault == "GuiKilled" ? "gui" : "serve",
                       "--submit",
                       "slurm",
                       "-N",
                       "2",
                       "-n",
                       "2",
                       "--lost-after",
                       fault == "NetworkCut" ? "6" : "60",
                       "-ex",
                       R"(on 0 print (int) creat("reached", 0))"};
        if (moment == "Pending") {
            words.emplace_back("--submit-arg=--hold");
        } else if (moment == "Attaching") {
            words.emplace_back("--gdb=slow-gdb");
        } else if (moment == "Running") {
            words.emplace_back("--ex=continue &");
        }
        words.insert(words.end(), {program("ring"), "forever"});
        if (fault != "SshDropped") {
            return words;
        }
        Words remote = {"env", "-C", sandbox->folder()};
        for (const auto& [name, value] : sandbox->environment) {
            remote.push_back(name + '=' + value.value());
        }
        return {"ssh", "-T", "login", "exec " + shellJoin(remote) + ' ' + shellJoin(words)};
    }

    [[nodiscard]] bool momentHasCome() const {
        if (moment == "Pending") {
            return !cluster->queuedJobs().empty();
        }
        return exists("reached") &&
               (moment != "Running" || sandbox->read("slurm-1.out").find("looping") != std::string::npos);
    }

    void strike(int client) {
        if (fault == "SessionAndGuardKilled") {
            const int guard = sandbox->pidsOf("rankdbg-guard").at(0);
            ::kill(guard, SIGSTOP); // or it would act in between
            ::kill(client, SIGKILL);
            ::kill(guard, SIGKILL);
        } else if (fault == "NetworkCut") {
            blockWayBack(true);
        } else {
            ::kill(client, fault == "CancelFails" ? SIGTERM : SIGKILL);
        }
    }

    const std::string moment = std::get<0>(GetParam());
    const std::string fault = std::get<1>(GetParam());
};

TEST_P(Leak, TheJobEnds) {
    if (fault == "GuiKilled" && !std::filesystem::exists(product("rankdbg-gui"))) {
        GTEST_SKIP() << "The GUI is not built.";
    }
    prepareCommands();
    auto input = io::makePipe();
    auto launch = sandbox->command(clientCommand());
    launch.descriptors[STDIN_FILENO] = input.read.get();
    const int client = io::spawn(launch).value();
    EXPECT_TRUE(eventually([this] { return momentHasCome(); }));

    const auto struck = std::chrono::steady_clock::now();
    strike(client);
    if (moment == "Submitting") {
        sandbox->write("proceed", "");
        EXPECT_TRUE(eventually([this] { return exists("submitted"); }));
    }
    if (moment == "Pending" && (fault == "SessionAndGuardKilled" || fault == "NetworkCut")) {
        EXPECT_TRUE(onLogin({"scontrol", "release", "1"}).exit.clean()); // it must end itself as it starts
    }
    EXPECT_TRUE(queueEmpties());
    const auto isOnLogin = [](const std::string& name) {
        return name == "rankdbg" || name == "rankdbg-guard";
    };
    EXPECT_TRUE(eventually([&] { return std::ranges::all_of(sandbox->leftovers(), isOnLogin); }))
        << join(sandbox->leftovers(), ", ");
    RecordProperty(
        "seconds",
        std::to_string(std::chrono::duration<double>(std::chrono::steady_clock::now() - struck).count()));

    input.write.reset();
    ::waitpid(client, nullptr, 0);
    EXPECT_TRUE(eventually([this] { return sandbox->processes().empty(); }));
    if (fault == "SessionAndGuardKilled") {
        EXPECT_THAT(sandbox->rankdbg({"jobs"}).out, testing::HasSubstr("dead"));
        EXPECT_EQ(sandbox->rankdbg({"cleanup"}).exit.code, 0);
    }
    EXPECT_THAT(sandbox->rankdbg({"jobs"}).out, testing::HasSubstr("no jobs"));
}

INSTANTIATE_TEST_SUITE_P(
    Slurm, Leak,
    testing::Combine(testing::Values("Submitting", "Pending", "Attaching", "Running", "Stopped"),
                     testing::Values("GuiKilled", "SessionKilled", "SessionAndGuardKilled", "SshDropped",
                                     "NetworkCut", "CancelFails")),
    [](const auto& info) { return std::get<0>(info.param) + '_' + std::get<1>(info.param); });

} // namespace
} // namespace rankdbg::test
